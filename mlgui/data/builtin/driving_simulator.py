"""A generated ring road, a car's camera, and a steering rule to learn from.

A position is a complex number x + iy, and a heading is a complex number of modulus 1.
"""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array

ROAD_HALF_WIDTH = 0.075  # of the road, whose mean radius is 1
LOOK_AHEAD_DISTANCE = 0.2
MAX_CURVATURE = 9.0  # 1 / the radius of the tightest turn that the car can make
CAMERA_SHAPE = (20, 20)  # the camera image's height and width, in pixels
HARMONIC_AMPLITUDES = (0.14, 0.12, 0.05, 0.035)  # of the road's radius, for orders 2 to 5
# The distance that each row shows. By perspective its reciprocal is linear, and the top row is farthest.
_ROW_DISTANCES = 1 / np.linspace(1 / 0.55, 1 / 0.09, CAMERA_SHAPE[0])[:, None]
# The ground position that each pixel shows, for a car at the origin that heads along +x.
_PIXEL_POSITIONS = _ROW_DISTANCES * (1 + 1j * np.linspace(1.3, -1.3, CAMERA_SHAPE[1]))


class Road(NamedTuple):
    """A closed road whose centre line is r(φ) = 1 + Re Σₖ cₖ exp(ikφ), for k = 2, 3, ..."""

    coefficients: Array  # the complex cₖ

    @staticmethod
    def from_random_phases(rng: np.random.Generator) -> Road:
        """Return a road with HARMONIC_AMPLITUDES and uniformly random phases."""
        phase_factors = np.exp(2j * np.pi * rng.random(len(HARMONIC_AMPLITUDES)))
        return Road(np.array(HARMONIC_AMPLITUDES) * phase_factors)

    def _compute_radius(self, angle: Array) -> tuple[Array, Array]:
        """Return r and dr/dφ at φ = `angle`."""
        orders = np.arange(2, 2 + len(self.coefficients))
        harmonics = np.exp(1j * np.multiply.outer(angle, orders)) * self.coefficients
        return 1 + harmonics.real.sum(axis=-1), -(harmonics.imag * orders).sum(axis=-1)

    def compute_centre_line(self, angle: Array) -> tuple[Array, Array]:
        """Return the centre line's position at the polar `angle`, and its anticlockwise heading there."""
        radius, derivative = self._compute_radius(angle)
        radial_direction = np.exp(1j * angle)
        heading = (derivative + 1j * radius) / np.hypot(radius, derivative) * radial_direction
        return radius * radial_direction, heading

    def compute_lateral_offset(self, position: Array) -> Array:
        """Return the approximate distance from the centre line in half widths, positive on the outside."""
        radius, derivative = self._compute_radius(np.angle(position))
        return np.asarray(
            (np.abs(position) - radius) * radius / np.hypot(radius, derivative) / ROAD_HALF_WIDTH
        )

    def render_camera_images(
        self, position: Array, heading: Array, rng: np.random.Generator, noise: float
    ) -> Array:
        """Return (k, 20, 20) intensities for (k,) cars: a dark road with bright edges, on grey ground.

        `noise` is the standard deviation of the Gaussian noise on each pixel.
        """
        distances = np.abs(
            self.compute_lateral_offset(position[:, None, None] + heading[:, None, None] * _PIXEL_POSITIONS)
        )
        intensities = np.interp(distances, [0.8, 0.95, 1.1, 1.3], [0.12, 0.95, 0.95, 0.55])
        return np.asarray(intensities + rng.normal(0, noise, intensities.shape))

    def compute_steering(self, position: Array, heading: Array) -> Array:
        """Return the steering from −1 (hard left) to 1, by pure pursuit.

        It follows the arc that meets the centre line about LOOK_AHEAD_DISTANCE further on.
        """
        goal, _ = self.compute_centre_line(np.angle(position) + LOOK_AHEAD_DISTANCE / np.abs(position))
        relative_goal = (goal - position) / heading
        curvature = -2 * relative_goal.imag / np.abs(relative_goal) ** 2
        return np.asarray((curvature / MAX_CURVATURE).clip(-1, 1))
