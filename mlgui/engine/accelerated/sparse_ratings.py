"""Collaborative filtering on a list of the rated cells, for a Y that is large or mostly empty."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from mlgui.base.arrays import Array, iterate_chunks
from mlgui.engine import collaborative_filtering
from mlgui.engine.collaborative_filtering import fit_user_parameters, sum_squares

CHUNK_RATINGS = 4096  # so that a chunk's rows of X and Θ fit the CPU cache
MAX_DENSE_CELLS = 4_000_000  # no larger (films, users) array is allocated
# The dense cost is used while Y has at most this many cells per rating, plus DENSE_CELL_ALLOWANCE.
MAX_DENSE_CELLS_PER_RATING = 8
DENSE_CELL_ALLOWANCE = 20_000
# The product XΘᵀ computes about this many cells in the time that indexing X and Θ takes for one.
PRODUCT_CELLS_PER_RATING = 25


@dataclass(frozen=True, eq=False)
class SparseRatings:
    """Y[films[k], users[k]] = y[k]. `to_csr`, and so training, requires `films` in ascending order."""

    films: Array
    users: Array
    y: Array
    shape: tuple[int, int]  # of Y: (films, users)

    @property
    def cell_count(self) -> int:
        return self.shape[0] * self.shape[1]

    @cached_property
    def _flat_indices(self) -> Array:
        return np.asarray(self.films * self.shape[1] + self.users)

    @cached_property
    def _csr_indices(self) -> tuple[Array, Array]:
        row_starts = self.films.searchsorted(np.arange(self.shape[0] + 1))
        return self.users.astype(np.int32), row_starts.astype(np.int32)

    def to_csr(self, values: Array) -> Any:
        """Return a (films, users) SciPy sparse array with `values` in the rated cells."""
        from scipy.sparse import csr_array  # imported on first use, to keep start-up fast

        return csr_array((values, *self._csr_indices), self.shape)

    def to_dense(self) -> tuple[Array, Array]:
        """Return the course's Y and R, with the dtype of `y`."""
        Y = np.zeros(self.shape, self.y.dtype)
        R = np.zeros_like(Y)
        Y[self.films, self.users] = self.y
        R[self.films, self.users] = 1
        return Y, R

    def split_parameters(self, parameters: Array) -> tuple[Array, Array]:
        """Return X and Theta as views of the unrolled `parameters`."""
        rows = parameters.reshape(sum(self.shape), -1)
        return rows[: self.shape[0]], rows[self.shape[0] :]

    def compute_errors(self, X: Array, Theta: Array) -> Array:
        """θ⁽ʲ⁾ᵀx⁽ⁱ⁾ − y⁽ⁱʲ⁾ for each rated cell."""
        if self.cell_count <= min(PRODUCT_CELLS_PER_RATING * len(self.y), MAX_DENSE_CELLS):
            return np.asarray((X @ Theta.T).take(self._flat_indices) - self.y)
        predictions = np.empty(len(self.y), X.dtype)
        for cells in iterate_chunks(len(self.y), CHUNK_RATINGS):
            products = X.take(self.films[cells], axis=0) * Theta.take(self.users[cells], axis=0)
            predictions[cells] = products @ np.ones(X.shape[1], X.dtype)
        return np.asarray(predictions - self.y)

    def compute_cost_and_gradients(self, X: Array, Theta: Array, lam: float) -> tuple[float, Array, Array]:
        """`collaborative_filtering.compute_cost_and_gradients` with a sparse error matrix."""
        errors = self.compute_errors(X, Theta)
        E = self.to_csr(errors)
        J = sum_squares(errors) / 2 + lam / 2 * (sum_squares(X) + sum_squares(Theta))
        return J, E @ Theta + lam * X, E.T @ X + lam * Theta

    def run_als_step(self, parameters: Array, lam: float, update_users: bool) -> Array:
        """Alternating least squares: minimise J over Θ if `update_users`, and otherwise over X."""
        X, Theta = self.split_parameters(parameters)
        Y = self.to_csr(self.y)
        R = self.to_csr(np.ones(len(self.y)))
        penalties = np.full(X.shape[1], lam)
        if update_users:
            Theta = fit_user_parameters(X, Y, R, penalties)
        else:
            X = fit_user_parameters(Theta, Y.T, R.T, penalties)
        return np.concatenate([X, Theta], dtype=parameters.dtype).ravel()


def create_objective(ratings: SparseRatings, lam: float) -> Callable[[Array], tuple[float, Array]]:
    """Return the function from unrolled X and Θ to J and its unrolled gradient.

    It uses the course's dense formula, unless Y is large or mostly empty.
    """
    max_cells = min(MAX_DENSE_CELLS_PER_RATING * len(ratings.y) + DENSE_CELL_ALLOWANCE, MAX_DENSE_CELLS)
    if ratings.cell_count <= max_cells:
        Y, R = ratings.to_dense()
        compute = partial(collaborative_filtering.compute_cost_and_gradients, Y=Y, R=R, lam=lam)
    else:
        compute = partial(ratings.compute_cost_and_gradients, lam=lam)

    def compute_objective(parameters: Array) -> tuple[float, Array]:
        J, X_gradient, Theta_gradient = compute(*ratings.split_parameters(parameters))
        return J, np.concatenate([X_gradient, Theta_gradient]).ravel()

    return compute_objective
