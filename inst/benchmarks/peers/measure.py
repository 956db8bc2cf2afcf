"""Times CuPy and PyTorch as measure.R times gpublas."""

import math
import statistics
import time

import cupy
import numpy
import torch

PERIOD = 1000003
CUPY = f"CuPy {cupy.__version__}"
TORCH = f"PyTorch {torch.__version__}"


def pattern(shape, seed):
    """The array of measure.R, stored by columns as R stores it."""
    count = math.prod(shape)
    k = numpy.arange(min(count, PERIOD))
    values = (k * k % PERIOD * 7919 + k * seed * 104729) % PERIOD / PERIOD - 0.5
    return numpy.resize(values, count).reshape(shape, order="F")


def elapsed(run, calls=1):
    start = time.perf_counter()
    for _ in range(calls):
        run()
    torch.cuda.synchronize()
    return time.perf_counter() - start


def median_seconds(run):
    once = elapsed(run)
    if once > 1:
        return once
    calls = math.ceil(0.01 / once)
    if once > 0.001:
        elapsed(run, int(0.3 / once))
    return statistics.median(elapsed(run, calls) for _ in range(3 if once > 0.1 else 7)) / calls


def report(case, peer, run):
    result = run()
    if isinstance(result, torch.Tensor):
        checksum = float(result.double().abs().sum())
    else:
        checksum = float(abs(cupy.asarray(result, "d")).sum())
    quoted = case.replace('"', '""')
    print(f'"{quoted}",{peer},{median_seconds(run)},{checksum!r}', flush=True)
