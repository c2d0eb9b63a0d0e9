"""Newton's method with a line search."""

from collections.abc import Callable, Iterator

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.optimisation.line_search import search_line
from mlgui.engine.optimisation.objective import Iterate, Objective

HESSIAN_RIDGE = 1e-13  # added to a unit diagonal


def iterate_newton(
    objective: Objective, hessian: Callable[[Array], Array], iterate: Iterate
) -> Iterator[Iterate]:
    """Repeat θ := θ − H⁻¹ ∇J(θ), with the step's length set by a line search, and yield each new iterate.

    `hessian` maps θ to the diagonal blocks of H, (K, n, n), one for each independent model.
    """
    while True:
        H = hessian(iterate.theta)
        direction = -solve_hessian_system(H, iterate.gradient)
        iterate = search_line(objective, iterate, direction)
        yield iterate


def solve_hessian_system(H: Array, gradient: Array) -> Array:
    """Return H⁻¹ ∇J, (K × n,), for the diagonal blocks `H`, (K, n, n).

    H is scaled to a unit diagonal for unscaled features, and gets `HESSIAN_RIDGE` for redundant ones.
    """
    scale = np.sqrt(np.linalg.diagonal(H))[..., None]
    scale[scale == 0] = 1
    scaled_H = H / scale / scale.mT + HESSIAN_RIDGE * np.eye(H.shape[-1])
    solution = np.linalg.solve(scaled_H, gradient.reshape(scale.shape) / scale) / scale
    return np.ravel(solution)
