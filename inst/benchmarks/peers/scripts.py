"""The jobs of groups/scripts.R. The three scripts are its R code, line for line."""

import cupy
import torch
from cupyx.scipy import special
from measure import CUPY, TORCH, pattern, report


def ridge(x, y):
    x = cupy.asarray(x)
    return cupy.linalg.solve(x.T @ x + 0.1 * cupy.eye(x.shape[1]), x.T @ cupy.asarray(y)).get()


def logistic(x, y):
    x, y = cupy.asarray(x), cupy.asarray(y)
    beta = cupy.zeros(x.shape[1])
    while True:
        mu = special.expit(x @ beta)
        step = cupy.linalg.solve(x.T @ (x * (mu * (1 - mu))[:, None]), x.T @ (y - mu))
        beta = beta + step
        if abs(step).max() < 1e-8:
            return beta.get()


def power(a):
    a = cupy.asarray(a)
    v = cupy.ones(len(a))
    for _ in range(100):
        v = a @ v
        v = v / cupy.sqrt((v**2).sum())
    return v.get()


x = pattern((1000000, 100), 1)
y = (x[:, 0] + x[:, 1] > 3 * pattern((1000000,), 2)) * 1.0
report("ridge regression", CUPY, lambda: ridge(x, y))
report("logistic regression", CUPY, lambda: logistic(x, y))
a = pattern((10000, 10000), 1) + 0.5
report("power iteration", CUPY, lambda: power(a))

by_columns = cupy.asarray(pattern((10000000, 20), 1))
for x in (by_columns, cupy.ascontiguousarray(by_columns)):
    tensor = torch.from_dlpack(x)
    report("crossprod", CUPY, lambda: x.T @ x)
    report("crossprod", TORCH, lambda: tensor.T @ tensor)
    report("cor", CUPY, lambda: cupy.corrcoef(x.T))
    report("cor", TORCH, lambda: torch.corrcoef(tensor.T))
