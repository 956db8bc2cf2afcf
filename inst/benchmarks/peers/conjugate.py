"""The job of groups/sparse-solve.R. Usage: conjugate.py SIDE..."""

import sys

import cupy
from cupyx.scipy import sparse
from cupyx.scipy.sparse import linalg
from measure import CUPY, pattern, report

for side in map(int, sys.argv[1:]):
    ones = cupy.ones(side)
    line = sparse.diags([-ones[1:], 2 * ones, -ones[1:]], [-1, 0, 1])
    a = (sparse.kron(line, sparse.eye(side)) + sparse.kron(sparse.eye(side), line)).tocsr()
    b = cupy.asarray(pattern((side * side,), 1))
    report(f"grid {side}", CUPY, lambda: linalg.cg(a, b, rtol=1e-30, maxiter=1000)[0])
