"""The coefficients of a fitted polynomial, as powers of x."""

import math
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from mlgui.base.arrays import Array
from mlgui.engine.features import polynomial
from mlgui.engine.features.scaling import Scaler, fit_scaler
from mlgui.models.batch_fitter import FittedModel


class PolynomialCoefficients(NamedTuple):
    centre: float
    theta: Array  # (degree + 1,) of 1, x − centre, (x − centre)², ...
    theta_scaled: Array  # (degree + 1,) of the scaled powers


def compute_coefficients(fit: FittedModel) -> PolynomialCoefficients:
    """Return the polynomial in the data's units, about a centre if raw powers would not reproduce the fit."""
    fitter = fit.fitter
    dataset = fitter.data
    degree = fit.model.degree
    scaler = Scaler(fitter.scaler.shift[:degree], fitter.scaler.scale[:degree])
    centre = float(fitter.centre[0])
    if fit.model.lam:
        theta_scaled = fit.theta * fitter.target_scaler.scale
        theta_scaled[0] += fitter.target_scaler.shift[0]
        theta = scaler.to_data_units(theta_scaled)
    else:
        theta = _interpolate_polynomial(fit, centre)
        theta_scaled = scaler.from_data_units(theta)
        if dataset.centre_powers and not centre and not _reproduces_cost(fit, theta):
            centre = float(polynomial.choose_centre(dataset.X_train, min_offset=0)[0])
            theta = _interpolate_polynomial(fit, centre)
            powers = polynomial.expand_features(dataset.X_train - centre, degree)
            theta_scaled = fit_scaler(powers, fitter.scaling).from_data_units(theta)
    if degree == 1:  # a line needs no centre
        return PolynomialCoefficients(0.0, np.array([theta[0] - theta[1] * centre, theta[1]]), theta_scaled)
    return PolynomialCoefficients(centre, theta, theta_scaled)


def _interpolate_polynomial(fit: FittedModel, centre: float) -> Array:
    """Return θ for powers of x − `centre`. The fit used another basis, but degree + 1 values determine it."""
    degree = fit.model.degree
    low, high = fit.fitter.data.axis_spans[0]
    midpoint = (low + high) / 2
    half_width = (high - low) / 2
    nodes = chebyshev.chebpts1(degree + 1)
    predictions = fit.predict(midpoint + half_width * nodes[:, None])
    # These are for powers of t = (x − midpoint) / half_width. Horner's rule substitutes t.
    coefficients = np.linalg.solve(np.vander(nodes, increasing=True), predictions)
    theta: Array = np.zeros(degree + 1)
    for coefficient in coefficients[::-1]:
        theta = np.convolve(theta, [(centre - midpoint) / half_width, 1 / half_width])[:-1]
        theta[0] += coefficient
    return theta


def _reproduces_cost(fit: FittedModel, theta: Array) -> bool:
    """Return whether `theta`, on raw powers of x, gives the training cost of `fit` despite rounding."""
    dataset = fit.fitter.data
    errors: Array = np.polynomial.polynomial.polyval(dataset.X_train[:, 0], theta) - dataset.y_train
    cost = np.mean(errors**2) / 2
    return math.isclose(cost, fit.compute_cost(), rel_tol=1e-7, abs_tol=1e-12 * fit.fitter.cost_scale)
