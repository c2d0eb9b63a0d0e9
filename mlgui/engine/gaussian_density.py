"""Gaussian density estimation. It computes log p, because p underflows with hundreds of features."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array, find_nonconstant_columns

# The minimum variance in any direction, relative to the features' variances (to μ², for a constant feature).
MIN_RELATIVE_VARIANCE = 1e-9


class IndependentGaussian(NamedTuple):
    """p(x) = Πⱼ exp(−(xⱼ − μⱼ)² / 2σⱼ²) / (√(2π) σⱼ)"""

    mu: Array  # (n,)
    sigma: Array  # (n,)

    def whiten(self, deviations: Array) -> Array:
        """zⱼ = (xⱼ − μⱼ) / σⱼ, for each row x − μ of `deviations`."""
        return np.asarray(deviations / self.sigma)

    def compute_log_p(self, X: Array) -> Array:
        """log p(x) for each row of X (m, n)."""
        Z = self.whiten(X - self.mu)
        return np.asarray(-np.vecdot(Z, Z) / 2 - np.log(np.sqrt(2 * np.pi) * self.sigma).sum())


class MultivariateGaussian(NamedTuple):
    """p(x) = exp(−½ (x − μ)ᵀ Σ⁻¹ (x − μ)) / ((2π)^(n/2) |Σ|^½)"""

    mu: Array  # (n,)
    W: Array  # (n, n) with WWᵀ = Σ⁻¹
    log_det_Sigma: float

    @classmethod
    def from_correlation(cls, mu: Array, sigma: Array, correlation: Array) -> MultivariateGaussian:
        """Σᵢⱼ = σᵢ σⱼ correlationᵢⱼ. Eigenvalues near 0 are raised, so that Σ is invertible."""
        eigenvalues, eigenvectors = np.linalg.eigh(correlation)
        eigenvalues = np.maximum(eigenvalues, MIN_RELATIVE_VARIANCE)
        W = eigenvectors / np.sqrt(eigenvalues) / sigma[:, None]
        return cls(mu, W, float(np.log(eigenvalues).sum() + 2 * np.log(sigma).sum()))

    def whiten(self, deviations: Array) -> Array:
        """z = Wᵀ(x − μ), for each row x − μ of `deviations`. Then zᵀz = (x − μ)ᵀ Σ⁻¹ (x − μ)."""
        return np.asarray(deviations @ self.W)

    def compute_log_p(self, X: Array) -> Array:
        """log p(x) for each row of X (m, n)."""
        n = len(self.mu)
        Z = self.whiten(X - self.mu)
        return np.asarray(-(np.vecdot(Z, Z) + n * np.log(2 * np.pi) + self.log_det_Sigma) / 2)


type GaussianDensity = IndependentGaussian | MultivariateGaussian


def fit_independent_gaussian(X: Array) -> IndependentGaussian:
    """μⱼ = (1/m) Σᵢ xⱼ⁽ⁱ⁾ and σⱼ² = (1/m) Σᵢ (xⱼ⁽ⁱ⁾ − μⱼ)², for X (m, n)."""
    mu = X.mean(axis=0)
    sigma = np.sqrt(((X - mu) ** 2).mean(axis=0))
    # A constant feature has σ = 0, for which p is undefined.
    min_sigma = np.sqrt(MIN_RELATIVE_VARIANCE) * np.where(mu == 0, 1, np.abs(mu))
    return IndependentGaussian(mu, np.where(find_nonconstant_columns(X), sigma, min_sigma))


def fit_multivariate_gaussian(X: Array, mu: Array, sigma: Array) -> MultivariateGaussian:
    """Σ = (1/m) Σᵢ (x⁽ⁱ⁾ − μ)(x⁽ⁱ⁾ − μ)ᵀ, given mu and sigma from `fit_independent_gaussian`."""
    deviations = X - mu
    Sigma = deviations.T @ deviations / len(X)
    correlation = Sigma / sigma / sigma[:, None]
    np.fill_diagonal(correlation, 1)  # it is 0 for a constant feature
    return MultivariateGaussian.from_correlation(mu, sigma, correlation)
