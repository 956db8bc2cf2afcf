"""The lines of operations.txt, on the inputs of operations.R. Usage: operations.py ROWS,COLS,KIND..."""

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


def least_squares(x, v):
    q, r = cupy.linalg.qr(x)
    return linalg.solve_triangular(r, v @ q)


def positive(x):
    return cupy.asfortranarray(x.T @ x / len(x) + cupy.eye(x.shape[1]))


def inputs(rows, cols, kind):
    def place(shape, seed):
        values = cupy.asarray(pattern(shape, seed), "f" if kind == "float" else "d")
        if kind == "view" and len(shape) == 2:
            return cupy.asfortranarray(cupy.pad(values, 1))[1:-1, 1:-1]
        return values

    x = place((rows, cols), 1)
    arrays = {
        "x": x, "y": place((rows, cols), 2), "v": place((rows,), 3), "w": place((cols,), 4),
        "m": cupy.asfortranarray(x > 0),
    }
    if rows != cols:
        return arrays
    s = positive(x)
    half, root = min(rows, 4096), math.isqrt(rows)
    return arrays | {
        "s": s, "u": cupy.asfortranarray(cupy.linalg.cholesky(s).T), "h": s[:half, :half].copy("F"),
        "a": x[:root, :root].copy(), "p": x[:, :3].copy(),
        "b": cupy.tile(positive(x[:16, :16]), (max(rows * rows // 1024, 1), 1, 1)),
    }


with open("operations.txt", encoding="utf-8") as table:
    lines = [line.strip().split(" | ") for line in table][1:]
for layout in sys.argv[1:]:
    *sizes, kind = layout.split(",")
    rows, cols = map(int, sizes)
    arrays = inputs(rows, cols, kind)
    order = numpy.arange(rows) * 11 % rows
    tensors = {name: torch.from_dlpack(x) for name, x in arrays.items()}
    scopes = {CUPY: {**arrays, "k": order}, TORCH: {**tensors, "k": torch.from_numpy(order)}}
    for shapes, case, *sources in lines:
        for (peer, scope), source in zip(scopes.items(), sources):
            if shapes == "any" or rows == cols:
                report(f"{case} at {layout}", peer, eval(f"lambda: {source}", {**globals(), **scope}))
