"""Linear against logistic regression on two classes, and squared error against cross-entropy."""

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import msg
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import NumberSetting, SettingHint, ToggleSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements, require_training_classes
from mlgui.engine.accelerated.least_squares import solve_by_qr
from mlgui.engine.linear_regression import prepend_ones
from mlgui.engine.logistic_regression import CrossEntropy, compute_example_cost, sigmoid
from mlgui.engine.optimisation.newton import iterate_newton
from mlgui.engine.optimisation.objective import evaluate_objective

LAMBDA = 0.02  # keeps θ₁ of the logistic fit finite when the classes are separable
NEWTON_STEP_COUNT = 15
BOUNDARY_GRID = np.linspace(-3, 3, 240)  # standardised x at which the two costs are evaluated
ROWS_PER_CHUNK = 500  # the grid is split into one more chunk for this many rows, which bounds the memory
CONVEXITY_TOLERANCE = 1e-9  # the rise above a chord that is rounding, as a fraction of the largest cost
# Positions of the outlier, in standard deviations from the mean of x towards the class y = 1.
DEFAULT_OUTLIER_POSITION = 8
OUTLIER_POSITION_LIMITS = (-2, 9)


def _has_outlier(settings: LossComparisonSettings) -> bool:
    return settings.has_outlier


class LossComparisonSettings(SceneSettings):
    has_outlier = ToggleSetting(
        key="far",
        label=msg("Add one far example"),
        help=msg("An example so far on its own side that it should change nothing."),
        default=True,
    )
    outlier_x = NumberSetting[float | None](
        key="far_x",
        symbol="x",
        label=msg("Its position x"),
        help=msg("Where the far example lies. You can also drag it."),
        default=None,
        slider_range=(0, 20),
        limits=(-1e50, 1e50),
        visible_if=_has_outlier,
    )
    steepness = NumberSetting(
        key="steepness",
        label=msg("Sigmoid steepness"),
        help=msg("θ₁ for the two cost curves, on standardised x. Only θ₀ varies along them."),
        default=8.0,
        slider_range=(0.5, 40),
        is_logarithmic=True,
    )


class LossComparisonProblem(NamedTuple):
    """The training rows of one feature and two classes, without the outlier."""

    x: Array
    y: Array  # 0 or 1
    labels: Array  # the classes of y = 0 and y = 1
    mean: float  # of x
    std: float  # of x, or 1 if x is constant
    direction: int  # +1 if the class y = 1 has the larger mean x, and otherwise −1

    @property
    def default_outlier_x(self) -> float:
        return self._convert_position(DEFAULT_OUTLIER_POSITION)

    @property
    def x_span(self) -> Span:
        """The range of x that covers the examples and `OUTLIER_POSITION_LIMITS`."""
        low, high = sorted(map(self._convert_position, OUTLIER_POSITION_LIMITS))
        return min(low, float(self.x.min())), max(high, float(self.x.max()))

    def _convert_position(self, position: float) -> float:
        """Return the x that is `position` standard deviations from the mean, towards the class y = 1."""
        return self.mean + self.direction * position * self.std

    def unscale_theta(self, theta: Array) -> Array:
        """Convert (θ₀, θ₁) for standardised x to the data's units."""
        intercept, slope = theta
        return np.array([intercept - slope * self.mean / self.std, slope / self.std])


class ThresholdClassifier(NamedTuple):
    """Predicts y = 1 where the score θ₀ + θ₁x is at least `threshold`."""

    theta: Array  # in the data's units
    threshold: float

    @property
    def boundary(self) -> float:
        """The x at which the prediction changes; infinite if it never does."""
        intercept, slope = self.theta
        return float((self.threshold - intercept) / slope) if slope else np.inf

    def compute_scores(self, x: Array) -> Array:
        return np.asarray(self.theta[0] + self.theta[1] * x)


class LossComparisonState(NamedTuple):
    x: Array  # if there is an outlier, it is last
    y: Array
    linear: ThresholdClassifier
    logistic: ThresholdClassifier
    boundaries: Array  # `BOUNDARY_GRID` in the data's units
    squared_error: Array  # J of a sigmoid of fixed steepness that is centred at each of `boundaries`
    cross_entropy: Array

    def find_misclassified(self, classifier: ThresholdClassifier) -> Array:
        """Return a mask of the examples that `classifier` predicts wrongly."""
        return np.asarray((classifier.compute_scores(self.x) >= classifier.threshold) != self.y)


def find_nonconvex_chord(costs: Array) -> tuple[int, int] | None:
    """Return the end indices of the chord whose midpoint is furthest below `costs`, or None if convex."""
    max_excess = CONVEXITY_TOLERANCE * np.abs(costs).max()
    chord = None
    for half_width in range(2, len(costs) // 2, 3):
        width = 2 * half_width
        excess = costs[half_width:-half_width] - (costs[:-width] + costs[width:]) / 2
        start = int(excess.argmax())
        if excess[start] > max_excess:
            max_excess = excess[start]
            chord = (start, start + width)
    return chord


def _fit_logistic_theta(X: Array, y: Array) -> Array:
    objective = CrossEntropy(X, y[None], LAMBDA)
    iterates = iterate_newton(objective, objective.hessian, evaluate_objective(objective, np.zeros(2)))
    *_, last_iterate = islice(iterates, NEWTON_STEP_COUNT)
    return last_iterate.theta


def _compute_cost_curves(x: Array, y: Array, slope: float) -> tuple[Array, Array]:
    """Return the squared error and cross-entropy of sigmoid(`slope` (x − b)), for b in `BOUNDARY_GRID`."""
    squared_errors = []
    cross_entropies = []
    chunk_count = min(len(BOUNDARY_GRID), 1 + len(x) // ROWS_PER_CHUNK)
    for boundaries in np.array_split(BOUNDARY_GRID, chunk_count):
        z: Array = slope * (x - boundaries[:, None])
        squared_errors.append(((sigmoid(z) - y) ** 2).mean(axis=1) / 2)
        cross_entropies.append(compute_example_cost(z, y).mean(axis=1))
    return np.concatenate(squared_errors), np.concatenate(cross_entropies)


class LossComparisonScene(Scene[LossComparisonSettings, LossComparisonProblem, LossComparisonState]):
    info = SceneInfo(
        title=msg("Why the sigmoid"),
        question=msg("Why not just fit a straight line?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.logistic.loss_comparison_view:LossComparisonView",
    )
    settings_class = LossComparisonSettings
    data_requirements = DataRequirements(("tumours",), is_classification=True, feature_count=1)
    result_keys = ("train_accuracy", "line_accuracy", "squared_error_convex", "cross_entropy_convex")

    def prepare_problem(self, dataset: Dataset, settings: LossComparisonSettings) -> LossComparisonProblem:
        labels = require_training_classes(dataset, exactly_two=True)
        x = dataset.X_train[:, 0]
        y = (dataset.y_train == labels[1]).astype(float)
        direction = 1 if x[y == 1].mean() >= x[y == 0].mean() else -1
        return LossComparisonProblem(x, y, labels, float(x.mean()), float(x.std()) or 1.0, direction)

    def get_setting_hints(
        self, problem: LossComparisonProblem, settings: LossComparisonSettings
    ) -> Mapping[str, SettingHint]:
        return {"far_x": SettingHint(slider_range=problem.x_span, auto_value=problem.default_outlier_x)}

    def create_initial_state(
        self,
        problem: LossComparisonProblem,
        settings: LossComparisonSettings,
        previous: LossComparisonState | None,
    ) -> LossComparisonState:
        x = problem.x
        y = problem.y
        if settings.has_outlier:
            x = np.append(x, problem.default_outlier_x if settings.outlier_x is None else settings.outlier_x)
            y = np.append(y, 1)
        standardised_x = (x - problem.mean) / problem.std
        X = prepend_ones(standardised_x[:, None])
        independent_columns = [0, 1] if np.ptp(x) else [0]
        linear_theta, _ = solve_by_qr(X, y, independent_columns)
        slope = problem.direction * settings.steepness
        squared_error, cross_entropy = _compute_cost_curves(standardised_x, y, slope)
        return LossComparisonState(
            x=x,
            y=y,
            linear=ThresholdClassifier(problem.unscale_theta(linear_theta), threshold=0.5),
            logistic=ThresholdClassifier(problem.unscale_theta(_fit_logistic_theta(X, y)), threshold=0.0),
            boundaries=problem.mean + problem.std * BOUNDARY_GRID,
            squared_error=squared_error,
            cross_entropy=cross_entropy,
        )

    def compute_results(
        self, problem: LossComparisonProblem, settings: LossComparisonSettings, state: LossComparisonState
    ) -> Mapping[str, Any]:
        return {
            "train_accuracy": 1 - state.find_misclassified(state.logistic).mean(),
            "line_accuracy": 1 - state.find_misclassified(state.linear).mean(),
            "squared_error_convex": find_nonconvex_chord(state.squared_error) is None,
            "cross_entropy_convex": find_nonconvex_chord(state.cross_entropy) is None,
        }
