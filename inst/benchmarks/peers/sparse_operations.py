"""The lines of sparse-operations.txt, on the inputs of groups/sparse-functions.R.

Usage: sparse_operations.py SIDE...
"""

import sys

import cupy
import numpy
from cupyx.scipy import sparse
from measure import CUPY, pattern, report


def checked(a):
    a.sum_duplicates()
    return a


def values(result):
    return result.data if sparse.issparse(result) else result


def triples(side, step):
    entry = cupy.arange(7 * side)
    i = entry // 7
    j = (i + entry % 7 * step * (1 + i % 5)) % side
    return i.astype("i"), j.astype("i"), cupy.asarray(pattern((7 * side,), step)) + 1


with open("sparse-operations.txt", encoding="utf-8") as table:
    lines = [line.strip().split(" | ") for line in table][1:]
for side in map(int, sys.argv[1:]):
    b, a = (sparse.coo_matrix((x, (i, j)), (side, side)).tocsr() for i, j, x in (triples(side, 2), triples(side, 3)))
    i, j, x = triples(side, 3)
    offsets = cupy.arange(0, 7 * side + 1, 7, dtype="i")
    v = cupy.asarray(pattern((side,), 3))
    k = numpy.arange(side // 2) * 11 % side
    for case, source in lines:
        report(f"{case} at {side}", CUPY, eval(f"lambda: values({source})"))
