"""Findings from the shape of a logged cost curve. A log cannot be rerun, so they give advice and no fix.

The factors in each test are heuristic thresholds, relative to the quantity that they multiply.
"""

from typing import NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.diagnosis.bias_variance import make_bias_variance_finding
from mlgui.diagnosis.convergence import TITLES
from mlgui.topics.debug.cost_log import CostLog, CostSeries
from mlgui.topics.debug.curve_statistics import compute_trend, estimate_noise, estimate_oscillation

MIN_ENTRY_COUNT = 5  # for a trend or a noise estimate
MIN_OSCILLATION_ENTRY_COUNT = 8
NOISE_MARGIN = 3  # standard deviations
EXPLOSION_FACTOR = 10  # a cost this many times the initial one is not attributed to noise


class CostCurveSummary(NamedTuple):
    """The features of a training curve from which its fault is classified."""

    tenth_means: Array  # the mean of each tenth of the curve; one entry each if it has fewer than 10
    initial_cost: float
    last_entry: float
    noise: float  # the standard deviation in the second half
    oscillation: float  # the size of the periodic component in the second half
    chance_difference: float  # how far apart noise alone may put the means of two tenths

    @staticmethod
    def from_costs(costs: Array) -> CostCurveSummary:
        """`costs` has at least `MIN_ENTRY_COUNT` entries."""
        second_half = costs[len(costs) // 2 :]
        tenth_length = max(1, len(costs) // 10)
        tenth_means = np.array([part.mean() for part in np.array_split(costs, min(10, len(costs)))])
        noise = estimate_noise(second_half) if len(second_half) >= MIN_ENTRY_COUNT else 0.0
        can_oscillate = len(second_half) >= MIN_OSCILLATION_ENTRY_COUNT

        # The mean of the first tenth is the less noisy estimate, unless the cost changes quickly at first.
        initial_noise = estimate_noise(costs[: max(MIN_ENTRY_COUNT, 2 * tenth_length)])
        is_falling = costs[0] - tenth_means[0] >= NOISE_MARGIN * initial_noise
        is_rising = costs[0] < tenth_means[0] - abs(costs[0])
        return CostCurveSummary(
            tenth_means=tenth_means,
            initial_cost=float(costs[0] if is_falling or is_rising else tenth_means[0]),
            last_entry=float(costs[-1]),
            noise=noise,
            oscillation=estimate_oscillation(second_half) if can_oscillate else 0.0,
            chance_difference=float(NOISE_MARGIN * noise * np.sqrt(2 / tenth_length)),
        )

    @property
    def final_cost(self) -> float:
        return float(self.tenth_means[-1])

    @property
    def min_cost(self) -> float:
        return float(min(self.tenth_means.min(), self.initial_cost))

    @property
    def max_decrease(self) -> float:
        return self.initial_cost - self.min_cost

    @property
    def net_decrease(self) -> float:
        return self.initial_cost - self.final_cost

    @property
    def is_diverging(self) -> bool:
        """Whether the cost ends well above its minimum, or the last entry alone has exploded."""
        explosion_level = EXPLOSION_FACTOR * abs(self.initial_cost)
        noise_allowance = self.chance_difference if self.final_cost < explosion_level else 0.0
        max_rise = max(
            noise_allowance, 2 * self.oscillation, 0.5 * self.max_decrease, 0.1 * abs(self.min_cost)
        )
        return self.final_cost - self.min_cost > max_rise or self.last_entry > explosion_level + self.min_cost

    @property
    def is_oscillating(self) -> bool:
        return self.oscillation > max(0.015 * self.max_decrease, 0.02 * abs(self.final_cost))

    @property
    def is_noisy(self) -> bool:
        return self.noise > max(0.08 * self.max_decrease, 0.1 * abs(self.final_cost))

    @property
    def is_still_decreasing(self) -> bool:
        """Whether much of the decrease came in the last three tenths, and the cost is not yet near 0."""
        recent_decrease = float(self.tenth_means[-4]) - self.final_cost
        min_decrease = max(self.chance_difference, 0.17 * self.net_decrease, 1e-9 * abs(self.initial_cost))
        is_near_zero = 0 <= self.final_cost < 0.1 * self.initial_cost
        return recent_decrease > min_decrease and not is_near_zero

    @property
    def has_stalled(self) -> bool:
        """Whether the cost hardly fell, or fell by under 30% and has been level since the third tenth."""
        if self.net_decrease < 0.15 * abs(self.initial_cost):
            return True
        later_change = abs(float(self.tenth_means[2]) - self.final_cost)
        is_level = later_change <= max(self.chance_difference, 0.01 * self.max_decrease)
        return is_level and self.final_cost > 0.7 * self.initial_cost > 0


def diagnose_log(log: CostLog) -> list[Finding]:
    """Return the faults in `log`: a cost that is not finite, overfitting, and the training curve's shape."""
    if log.validation is None:
        return _diagnose_non_finite_cost(log) + _diagnose_training_curve(log.training.costs)
    findings = (
        _diagnose_non_finite_cost(log)
        + _diagnose_overfitting(log.training, log.validation)
        + _diagnose_training_curve(log.training.costs)
    )
    return findings or _diagnose_early_stop(log.validation.costs)


def _make_advice(code: FindingCode, message: Message) -> Finding:
    return Finding(code, TITLES[code], message)


def _make_divergence_finding(min_cost: float, final_cost: float) -> Finding:
    message = msg(
        "The cost rose from {first} to {last}. Lower α by a factor of 3 to 10.",
        first=min_cost,
        last=final_cost,
    )
    return _make_advice(FindingCode.DIVERGING, message)


def _diagnose_non_finite_cost(log: CostLog) -> list[Finding]:
    for series in log.all_series:
        if series.non_finite_step is not None:
            message = msg(
                "{name} is not a finite number from {at} on. "
                "Lower α, and look for log(0), a division by 0, or bad input rows.",
                name=series.name,
                at=series.non_finite_step,
            )
            return [_make_advice(FindingCode.NOT_FINITE, message)]
    return []


def _diagnose_training_curve(costs: Array) -> list[Finding]:
    if len(costs) < MIN_ENTRY_COUNT:
        has_doubled = len(costs) > 1 and costs[-1] > costs[0] + abs(costs[0])
        return [_make_divergence_finding(costs[0], costs[-1])] if has_doubled else []
    curve = CostCurveSummary.from_costs(costs)
    if curve.is_diverging:
        return [_make_divergence_finding(curve.min_cost, max(curve.final_cost, curve.last_entry))]
    if curve.is_oscillating:
        message = msg(
            "The cost swings regularly, by about {swing}. The steps overshoot: lower α.",
            swing=curve.oscillation,
        )
        return [_make_advice(FindingCode.OSCILLATING, message)]
    if curve.is_noisy:
        message = msg(
            "The cost jumps about by {noise}, beside a fall from {first} to {last}. "
            "Use larger batches or a falling α, or average more.",
            noise=curve.noise,
            first=curve.initial_cost,
            last=curve.final_cost,
        )
        return [_make_advice(FindingCode.NOISY, message)]
    if curve.is_still_decreasing:
        message = msg(
            "The cost is still falling steadily, from {first} to {last} so far. Raise α, or run for longer.",
            first=curve.initial_cost,
            last=curve.final_cost,
        )
        return [_make_advice(FindingCode.TOO_SLOW, message)]
    if curve.has_stalled:
        message = msg(
            "The cost has stalled at {last}, close to where it began, {first}. "
            "Check the gradient, the scaling and the initial weights.",
            first=curve.initial_cost,
            last=curve.final_cost,
        )
        return [_make_advice(FindingCode.PLATEAU, message)]
    return []


def _diagnose_overfitting(training: CostSeries, validation: CostSeries) -> list[Finding]:
    """Report a validation cost that never fell, or rose again, while the training cost fell."""
    if len(validation.costs) < MIN_ENTRY_COUNT or len(training.costs) < 2:
        return []
    trend = compute_trend(validation.costs)
    tenth_length = max(1, len(validation.costs) // 10)
    best_step = float(validation.steps[trend.argmin()])
    min_cost = float(trend.min())
    final_cost = float(validation.costs[-tenth_length:].mean())
    initial_training_cost = float(training.costs[: max(1, len(training.costs) // 20)].mean())
    training_cost_at_best, final_training_cost = np.interp(
        [best_step, training.steps[-1]], training.steps, compute_trend(training.costs)
    )

    has_validation_stalled = min_cost > 0.9 * trend[0]
    has_training_halved = 0 <= final_training_cost < 0.5 * initial_training_cost
    has_large_gap = final_cost - final_training_cost > 0.5 * (initial_training_cost - final_training_cost)
    if has_validation_stalled and has_training_halved and has_large_gap:
        message = msg(
            "The training cost fell to {train}, but the validation cost never followed: it is {last}. "
            "Raise λ, get more data, or check the validation rows.",
            train=float(final_training_cost),
            last=final_cost,
        )
        return [make_bias_variance_finding(underfits=False, evidence=message, fix={}, action=None)]

    standard_error = estimate_noise(validation.costs) / np.sqrt(tenth_length)
    max_rise = max(0.05 * abs(min_cost), 0.03 * (trend[0] - min_cost), 4 * standard_error)
    if final_cost - min_cost <= max_rise or final_training_cost >= training_cost_at_best:
        return []
    message = msg(
        "The validation cost was lowest near {at}, at {best}, and has risen to about {last} while the "
        "training cost fell. Stop there, raise λ, or get more data.",
        at=best_step,
        best=min_cost,
        last=final_cost,
    )
    return [make_bias_variance_finding(underfits=False, evidence=message, fix={}, action=None)]


def _diagnose_early_stop(validation_costs: Array) -> list[Finding]:
    """Report a validation cost that is lowest at its last entry, and fell much in the last three tenths."""
    count = len(validation_costs)
    if count < MIN_ENTRY_COUNT or validation_costs.argmin() < count - 1:
        return []
    final_cost = float(validation_costs[-1])
    recent_decrease = compute_trend(validation_costs)[int(0.7 * count)] - final_cost
    min_decrease = max(
        0.05 * abs(final_cost),
        0.08 * (validation_costs[0] - final_cost),
        NOISE_MARGIN * estimate_noise(validation_costs),
    )
    if recent_decrease <= min_decrease:
        return []
    message = msg("The validation cost is still falling, to {last} so far. Run for longer.", last=final_cost)
    return [_make_advice(FindingCode.TOO_SLOW, message)]
