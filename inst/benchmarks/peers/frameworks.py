"""Products from host data. Usage: frameworks.py SIZE..."""

import sys

import cupy
import torch
from measure import CUPY, TORCH, pattern, report


def square(n, seed):
    """The transpose, which has the same bytes and is stored by rows."""
    return pattern((n, n), seed).T


for size in map(int, sys.argv[1:]):
    a, b = square(size, 1), square(size, 2)
    trip = f"round trip {size}"
    report(trip, TORCH, lambda: (torch.from_numpy(b).cuda() @ torch.from_numpy(a).cuda()).cpu().numpy())
    report(trip, CUPY, lambda: (cupy.asarray(b) @ cupy.asarray(a)).get())

a, b, out = (torch.from_numpy(square(16, seed)).cuda() for seed in (1, 2, 3))
report("product 16", TORCH, lambda: torch.mm(b, a, out=out))
a, b, out = (cupy.asarray(square(16, seed)) for seed in (1, 2, 3))
report("product 16", CUPY, lambda: cupy.matmul(b, a, out=out))
