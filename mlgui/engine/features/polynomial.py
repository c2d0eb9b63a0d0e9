"""Polynomial features, in the course's order: x₁, x₂, x₁², x₁x₂, x₂², x₁³, ..."""

import math
from itertools import combinations_with_replacement

import numpy as np

from mlgui.base.arrays import Array

Term = tuple[int, ...]  # the indices of the features that are multiplied: (0, 0, 1) is x₁²x₂

# A term is linearly dependent on earlier ones if orthogonalisation leaves less of its squared norm.
MIN_RESIDUAL_FRACTION = 1e-24


def count_terms(n: int, degree: int) -> int:
    """Return the number of terms of degree 1 to `degree` in `n` features."""
    return math.comb(n + degree, degree) - 1


def list_terms(n: int, degree: int) -> list[Term]:
    """Return the terms of degree 1 to `degree` in `n` features, in the order of their columns."""
    return [term for d in range(1, degree + 1) for term in combinations_with_replacement(range(n), d)]


def expand_features(X: Array, degree: int) -> Array:
    """Return every product of up to `degree` features: (m, n) → (m, number of terms)."""
    m, n = X.shape
    column_of = {term: j for j, term in enumerate(list_terms(n, degree))}
    expanded = np.empty((m, len(column_of)), order="F")
    expanded[:, :n] = X
    for term, j in column_of.items():
        if len(term) > 1:  # an earlier column times one feature: x₁²x₂ = x₁² · x₂
            expanded[:, j] = expanded[:, column_of[term[:-1]]] * expanded[:, term[-1]]
    return expanded


def choose_centre(X: Array, min_offset: float) -> Array:
    """Return c (n,): a round number near the mean of each column that lies far from 0, and 0 for the others.

    Far is over `min_offset` standard deviations. There, x² is almost linear in x, and (x − c)² is not.
    """
    mean = X.mean(axis=0)
    std = X.std(axis=0)
    is_far = (np.abs(mean) > min_offset * std) & (std > 0)
    unit = 10 ** np.floor(np.log10(np.where(is_far, std, 1)))
    rounded: Array = np.round(mean / unit) * unit
    return np.where(is_far, rounded, 0)


def evaluate_on_grid(coefficients: Array, u: Array, v: Array) -> Array:
    """Return Σ coefficients[..., i, j] uⁱ vʲ at every grid point: (..., len(v), len(u))."""
    u_powers = np.vander(u, coefficients.shape[-1], increasing=True)
    v_powers = np.vander(v, coefficients.shape[-1], increasing=True)
    values: Array = v_powers @ coefficients.mT @ u_powers.T
    return values


def slice_coefficients(
    theta: Array, degree: int, u_index: int, v_index: int | None, fixed_values: Array
) -> Array:
    """Return θ (K, number of terms + 1) as polynomials in two features: (K, degree + 1, degree + 1).

    Entry [k, i, j] is the coefficient of uⁱ vʲ, where u and v are the features `u_index` and `v_index`.
    The other features take their `fixed_values` (n,).
    """
    coefficients = np.zeros((len(theta), degree + 1, degree + 1))
    for j, term in enumerate([(), *list_terms(len(fixed_values), degree)]):
        factor = math.prod(fixed_values[index] for index in term if index not in (u_index, v_index))
        coefficients[:, term.count(u_index), term.count(v_index)] += theta[:, j] * factor
    return coefficients


def expand_orthogonal(X: Array, degree: int, recurrence: Array | None = None) -> tuple[Array, Array]:
    """Return uncorrelated features that span the same polynomials as `expand_features`, and their recurrence.

    Unlike powers, they stay well conditioned at any degree. Each is an earlier one times a feature, less
    its projections on all earlier ones, scaled to mean square 1 (Arnoldi iteration). Row j of `recurrence`
    holds the projections, with the scale factor on the diagonal; pass it to expand other rows likewise.
    """
    m, n = X.shape
    terms = [(), *list_terms(n, degree)]
    row_of = {term: j for j, term in enumerate(terms)}
    Q = np.ones((len(terms), m))
    is_fitting = recurrence is None
    if recurrence is None:
        recurrence = np.zeros((len(terms), len(terms)))
    for j, term in enumerate(terms[1:], start=1):
        v = Q[row_of[term[:-1]]] * X[:, term[-1]]
        if is_fitting:
            min_squared_norm = MIN_RESIDUAL_FRACTION * (v @ v)
            for _ in range(2):  # the second projection removes the rounding error of the first
                projections = Q[:j] @ v / m
                v -= projections @ Q[:j]
                recurrence[j, :j] += projections
            recurrence[j, j] = math.sqrt(m / (v @ v)) if v @ v > min_squared_norm else 0
        else:
            v -= recurrence[j, :j] @ Q[:j]
        Q[j] = v * recurrence[j, j]
    return Q[1:].T, recurrence
