"""Times CuPy and PyTorch as measure.R times gpublas. Usage: frameworks.py SIZE..."""

import math
import statistics
import sys
import time

import cupy
import numpy
import torch

PERIOD = 1000003


def square(n, seed):
    """The transpose of measure.R's matrix, which has the same bytes."""
    k = numpy.arange(min(n * n, PERIOD))
    return numpy.resize((k * k % PERIOD * 7919 + k * seed * 104729) % PERIOD / PERIOD - 0.5, (n, n))


def elapsed(run, calls=1):
    start = time.perf_counter()
    for _ in range(calls):
        run()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def report(case, peer, run):
    checksum = float(abs(run()).sum())
    once = elapsed(run)
    calls = math.ceil(0.01 / once)
    if once > 0.001:
        elapsed(run, int(0.3 / once))
    seconds = statistics.median(elapsed(run, calls) for _ in range(3 if once > 0.1 else 7)) / calls
    print(f"{case},{peer},{seconds},{checksum!r}")


torch_name = f"PyTorch {torch.__version__}"
cupy_name = f"CuPy {cupy.__version__}"
for size in map(int, sys.argv[1:]):
    a, b = square(size, 1), square(size, 2)
    trip = f"round trip {size}"
    report(trip, torch_name, lambda: (torch.from_numpy(b).cuda() @ torch.from_numpy(a).cuda()).cpu().numpy())
    report(trip, cupy_name, lambda: (cupy.asarray(b) @ cupy.asarray(a)).get())

a, b, out = (torch.from_numpy(square(16, seed)).cuda() for seed in (1, 2, 3))
report("product 16", torch_name, lambda: torch.mm(b, a, out=out))
a, b, out = (cupy.asarray(square(16, seed)) for seed in (1, 2, 3))
report("product 16", cupy_name, lambda: cupy.matmul(b, a, out=out))
