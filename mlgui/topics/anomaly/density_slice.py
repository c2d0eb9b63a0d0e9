"""A Gaussian density as a function of two features, with the others fixed at their means."""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.engine.gaussian_density import GaussianDensity


class DensitySlice(NamedTuple):
    """log p = log_peak − ½ (s² + t²), where t = (v − v₀) / height, s = (u − u₀ + shear (v − v₀)) / width."""

    u0: float
    v0: float
    shear: float
    width: float
    height: float
    log_peak: float

    @classmethod
    def from_density(cls, density: GaussianDensity, u_index: int, v_index: int) -> DensitySlice:
        """Slice `density` along the features `u_index` and `v_index`."""
        mu = density.mu
        unit_vectors = np.equal.outer((u_index, v_index), np.arange(len(mu)))
        u_axis, v_axis = density.whiten(unit_vectors)
        shear = u_axis @ v_axis / (u_axis @ u_axis)
        orthogonal = v_axis - shear * u_axis
        return cls(
            u0=mu[u_index],
            v0=mu[v_index],
            shear=shear,
            width=(u_axis @ u_axis) ** -0.5,
            height=(orthogonal @ orthogonal) ** -0.5,
            log_peak=float(density.compute_log_p(mu[None])[0]),
        )

    def compute_log_p(self, u: Array, v: Array) -> Array:
        """Return log p on the grid of `u` and `v`: (len(v), len(u))."""
        v_offsets = (v - self.v0)[:, None]
        s = (u - self.u0 + self.shear * v_offsets) / self.width
        t = v_offsets / self.height
        return np.asarray(self.log_peak - (s**2 + t**2) / 2)

    def compute_ellipse(self, circle: Array) -> Array:
        """Map the rows (s, t) of `circle` to rows (u, v)."""
        transform = np.array([[self.width, 0], [-self.shear * self.height, self.height]])
        return np.asarray(circle @ transform + np.array([self.u0, self.v0]))
