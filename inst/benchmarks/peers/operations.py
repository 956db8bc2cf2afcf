"""The lines of operations.txt, on the inputs of groups/matrices.R. Usage: operations.py SIZE..."""

import math
import sys

import cupy
import numpy
import torch
from cupyx.scipy import linalg, special
from measure import CUPY, TORCH, pattern, report


def triangular_inverse(u):
    root = linalg.solve_triangular(u, cupy.eye(len(u)))
    return root @ root.T


def positive(x):
    return cupy.asfortranarray(x.T @ x / len(x) + cupy.eye(x.shape[1]))


def inputs(n):
    x, y, v = (cupy.asarray(pattern(shape, seed)) for shape, seed in (((n, n), 1), ((n, n), 2), ((n,), 3)))
    s = positive(x)
    half, root = min(n, 4096), math.isqrt(n)
    return {
        "x": x, "y": y, "v": v, "s": s, "m": cupy.asfortranarray(x > 0),
        "u": cupy.asfortranarray(cupy.linalg.cholesky(s).T), "h": s[:half, :half].copy("F"),
        "a": x[:root, :root].copy(), "b": cupy.tile(positive(x[:16, :16]), (max(n * n // 1024, 1), 1, 1)),
    }


with open("operations.txt", encoding="utf-8") as table:
    lines = [line.strip().split(" | ") for line in table][1:]
for size in map(int, sys.argv[1:]):
    arrays = inputs(size)
    rows = numpy.arange(size) * 7 % size
    tensors = {name: torch.from_dlpack(x) for name, x in arrays.items()}
    scopes = {CUPY: {**arrays, "k": rows}, TORCH: {**tensors, "k": torch.from_numpy(rows)}}
    for case, *sources in lines:
        for (peer, scope), source in zip(scopes.items(), sources):
            report(f"{case} at {size}", peer, eval(f"lambda: {source}", {**globals(), **scope}))
