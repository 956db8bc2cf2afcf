"""The job of groups/kriging.R, with distances kept on the GPU. Usage: kriging.py OBSERVED NEW..."""

import sys

import torch
from measure import TORCH, pattern, report


def on_gpu(shape, seed):
    return torch.as_tensor(pattern(shape, seed), device="cuda")


def covariance(distances):
    return torch.div(distances, -0.2).exp_()


def draw(among_observed, cross, among_new, y):
    """Returns the conditional mean. Column-major factors need no copies."""
    observed, new = covariance(among_observed), covariance(among_new)
    observed.diagonal().add_(0.01)
    new.diagonal().add_(0.01)
    factor = torch.linalg.cholesky(observed.mT)
    whitened = torch.linalg.solve_triangular(factor, covariance(cross).mT, upper=False)
    mean = whitened.mT @ torch.linalg.solve_triangular(factor, y, upper=False)
    root = torch.linalg.cholesky(new.addmm_(whitened.mT, whitened, alpha=-1).mT)
    torch.addmm(mean, root, torch.randn_like(mean))
    return mean


sizes = list(map(int, sys.argv[1:]))
for n, m in zip(sizes[::2], sizes[1::2]):
    old, new = on_gpu((n, 2), 1), on_gpu((m, 2), 2)
    pairs = ((old, old), (new, old), (new, new))
    blocks = [(a[:, None] - b).norm(dim=2).contiguous() for a, b in pairs]
    y = on_gpu((n, 1), 3)
    report(f"{n} + {m}", TORCH, lambda: draw(*blocks, y))
