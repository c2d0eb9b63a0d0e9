"""The learning rates that the curvature of J allows."""

import math
from dataclasses import dataclass

MIN_DIVISOR = 1e-300  # keeps the condition number defined when the Hessian is singular
STABILITY_MARGIN = 0.85  # the largest recommended α, as a fraction of the largest stable one
SLIDER_HEADROOM = 1.5  # the slider reaches at least this multiple of the largest stable α
SLIDER_RATIO = 1e4  # the slider's upper end divided by its lower end


@dataclass(frozen=True)
class CurvatureBounds:
    """The largest and smallest eigenvalues of the Hessian of J: λ_max and λ_min."""

    max_curvature: float
    min_curvature: float

    @property
    def max_stable_alpha(self) -> float:
        """2 / λ_max. With a larger α, gradient descent diverges on a quadratic J."""
        return 2 / self.max_curvature

    @property
    def optimal_alpha(self) -> float:
        """2 / (λ_max + λ_min), the α that converges fastest on a quadratic J."""
        return 2 / (self.max_curvature + self.min_curvature)

    @property
    def condition_number(self) -> float:
        """λ_max / λ_min."""
        return self.max_curvature / max(self.min_curvature, MIN_DIVISOR)

    @property
    def alpha_slider_range(self) -> tuple[float, float]:
        """A range of α that includes unstable values. Its ends are powers of 10, so it seldom changes."""
        max_alpha = 10.0 ** math.ceil(math.log10(SLIDER_HEADROOM * self.max_stable_alpha))
        return max_alpha / SLIDER_RATIO, max_alpha

    @property
    def recommended_alpha(self) -> float:
        """`optimal_alpha`, capped by `STABILITY_MARGIN` and rounded to two significant figures."""
        return float(f"{min(self.optimal_alpha, STABILITY_MARGIN * self.max_stable_alpha):.2g}")
