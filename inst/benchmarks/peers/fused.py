"""The reduction of groups/fused.R. Usage: fused.py LENGTH"""

import sys

import cupy
import torch
from measure import CUPY, TORCH, pattern, report


@cupy.fuse()
def values(x):
    return cupy.exp(-x * x / 2) * x + 1


@cupy.fuse()
def total(x):
    return cupy.sum(cupy.exp(-x * x / 2) * x + 1)


x = cupy.asarray(pattern((int(sys.argv[1]),), 1))
tensor = torch.from_dlpack(x)
report("unfused", TORCH, lambda: (torch.exp(-tensor * tensor / 2) * tensor + 1).sum())
report("fused", f"{CUPY} fused sum", lambda: total(x))
report("fused", f"{CUPY} fused values then sum", lambda: values(x).sum())
