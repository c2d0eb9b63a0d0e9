"""A proximal step on many of the SVM's β at once, solved by a semismooth Newton method.

The step Δβ maximises the dual objective minus Σ Δβᵢ² / (2 rᵢ), where r holds the trust radii. It satisfies

    Δβ = clip(r (y − f − Δf)),  Δf = K Δβ + Δb,  Σ Δβ = 0,

where clip keeps β within its bounds. These equations are piecewise linear, so Newton's method ends once
it finds which β are free. It iterates on weights w that give Δf, rather than on Δβ.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array

MAX_NEWTON_ITERATIONS = 100
RELATIVE_JITTER = 1e-15  # added to a diagonal, so that the system stays non-singular at a huge radius
MAX_RELATIVE_IMBALANCE = 1e-14  # a sum of Δβ below this fraction of Σ|β| is left uncorrected

MAX_LINE_SEARCH_ITERATIONS = 40
FULL_STEP_TOLERANCE = 1e-7  # of the initial derivative; a full step ends the iteration, so it must be exact
PARTIAL_STEP_TOLERANCE = 0.03  # the same, for any other step length
SECANT_FRACTION_RANGE = (0.1, 0.9)  # keeps each trial away from the ends of the bracket


class NewtonDirection(NamedTuple):
    dw: Array  # the change in the weights w
    df: Array  # the change in the scores that dw and the change in b cause
    squared_norm: float  # of dw, in the kernel's feature space


class DenseKernel(NamedTuple):
    """An explicit kernel matrix. Weights w change the scores by Kw."""

    K: Array

    def compute_direction(self, step: Array, w: Array | float, free: Array, radii: Array) -> NewtonDirection:
        """Solve the Newton system at weights `w` and Δβ = `step`, for the β at indices `free`."""
        size = len(free)
        free_rows = self.K.take(free, 0)
        dw = step - w
        df = self.K.dot(dw)
        # K + diag(1 / r) for the free β, bordered by the constraint Σ Δβ = 0.
        system = np.ones((size + 1, size + 1))
        system[:size, :size] = free_rows.take(free, 1)
        system[size, size] = 0
        _add_to_diagonal(system[:size, :size], 1 / radii[free])
        solution = np.linalg.solve(system, np.concatenate([df[free], [step.sum()]]))
        dw[free] -= solution[:size]
        df -= solution[:size].dot(free_rows)
        return NewtonDirection(dw, df - solution[size], dw.dot(df))


class LowRankKernel(NamedTuple):
    """K = GᵀG, where G has few rows. Weights w change the scores by Gᵀw."""

    G: Array

    def compute_direction(self, step: Array, w: Array | float, free: Array, radii: Array) -> NewtonDirection:
        """Solve the Newton system at weights `w` and Δβ = `step`, for the β at indices `free`."""
        imbalance = step.sum()
        free_radii = radii[free]
        radius_sum = free_radii.sum()
        # Centring the free columns of G eliminates Δb, and leaves (I + FFᵀ) dw = right_side.
        F = self.G.take(free, 1)
        mean = F.dot(free_radii) / radius_sum
        F -= mean[:, None]
        F *= np.sqrt(free_radii)
        right_side = self.G.dot(step) - w - mean * imbalance
        if len(free) >= len(F):
            system = F.dot(F.T)
            _add_to_diagonal(system, 1)
            dw = np.linalg.solve(system, right_side)
        else:  # the Woodbury identity gives a smaller system
            system = F.T.dot(F)
            _add_to_diagonal(system, 1)
            dw = right_side - F.dot(np.linalg.solve(system, right_side.dot(F)))
        db = imbalance / radius_sum - mean.dot(dw)
        return NewtonDirection(dw, dw.dot(self.G) + db, dw.dot(dw))


def _add_to_diagonal(matrix: Array, values: Array | float) -> None:
    diagonal = np.einsum("ii->i", matrix)  # a writeable view
    diagonal += values + RELATIVE_JITTER * diagonal


def take_proximal_step(
    K: DenseKernel | LowRankKernel, beta: Array, residuals: Array, lower: Array, upper: Array, radii: Array
) -> Generator[None, None, Array | None]:
    """Return β + Δβ, given `residuals` = y − f and the bounds of β.

    Return None if Newton's method does not converge, in which case smaller `radii` will do better.
    """
    min_step = lower - beta
    max_step = upper - beta
    unclipped_step = radii * residuals
    step = unclipped_step.clip(min_step, max_step)
    w: Array | float = 0.0
    for _ in range(MAX_NEWTON_ITERATIONS):
        (free,) = (step == unclipped_step).nonzero()
        if not len(free):  # Δb needs one free β, so take the one that is clipped least
            free = np.abs(step - unclipped_step).argmin(keepdims=True)
        direction = K.compute_direction(step, w, free, radii)
        step_decrease = radii * direction.df
        derivative = -float(direction.squared_norm + direction.df[free].dot(step_decrease[free]))
        if not derivative < 0:
            break
        line = _SearchLine(direction, derivative, step, unclipped_step, step_decrease, min_step, max_step)
        length, step = line.find_minimum()
        w = w + length * direction.dw
        unclipped_step = unclipped_step - length * step_decrease
        if length == 1:
            break
        yield None
    else:
        return None
    new_beta = np.where(step == min_step, lower, np.where(step == max_step, upper, beta + step))
    return _restore_zero_sum(new_beta, float(step.sum()), lower, upper)


class _SearchLine(NamedTuple):
    """The convex, piecewise quadratic function that Newton's method minimises, along one direction."""

    direction: NewtonDirection
    initial_derivative: float  # negative
    initial_step: Array  # Δβ at length 0
    unclipped_step: Array  # the same before clipping
    step_decrease: Array  # of `unclipped_step`, per unit of length
    min_step: Array
    max_step: Array

    def evaluate_derivative(self, length: float) -> tuple[float, Array]:
        """Return the derivative and Δβ at `length` times the direction."""
        step = (self.unclipped_step - length * self.step_decrease).clip(self.min_step, self.max_step)
        increase = length * self.direction.squared_norm + (self.initial_step - step).dot(self.direction.df)
        return self.initial_derivative + float(increase), step

    def find_minimum(self) -> tuple[float, Array]:
        """Return a length at which the derivative is about 0, and Δβ there.

        The length doubles from 1 until the root is bracketed. Safeguarded regula falsi then refines it.
        """
        min_fraction, max_fraction = SECANT_FRACTION_RANGE
        low = high = high_derivative = 0.0  # `high` stays 0 until the root is bracketed
        low_derivative = self.initial_derivative
        length = 1.0
        tolerance = FULL_STEP_TOLERANCE
        derivative, step = self.evaluate_derivative(length)
        for _ in range(MAX_LINE_SEARCH_ITERATIONS - 1):
            if abs(derivative) <= -self.initial_derivative * tolerance:
                break
            if derivative < 0:
                low, low_derivative = length, derivative
            else:
                high, high_derivative = length, derivative
            if high:
                fraction = low_derivative / (low_derivative - high_derivative)
                length = low + min(max(fraction, min_fraction), max_fraction) * (high - low)
            else:
                length *= 2
            tolerance = PARTIAL_STEP_TOLERANCE
            derivative, step = self.evaluate_derivative(length)
        return length, step


def _restore_zero_sum(beta: Array, imbalance: float, lower: Array, upper: Array) -> Array | None:
    """Subtract the rounding error `imbalance` in Σβ from the free β. Return None if it does not fit."""
    if abs(imbalance) <= MAX_RELATIVE_IMBALANCE * np.abs(beta).sum():
        return beta
    is_free = (beta > lower) & (beta < upper)
    slack = np.where(is_free, beta - lower if imbalance > 0 else upper - beta, 0)
    total_slack = slack.sum()
    return np.asarray(beta - imbalance / total_slack * slack) if total_slack > abs(imbalance) else None
