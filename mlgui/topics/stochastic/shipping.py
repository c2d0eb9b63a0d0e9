"""Online learning of the probability that a customer accepts a shipping price, to offer the best one."""

from collections.abc import Iterator

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import NumberSetting
from mlgui.engine.logistic_regression import sigmoid
from mlgui.topics.stochastic.online import (
    EXAMPLES_PER_STEP,
    ExpectedRewards,
    OnlineLearner,
    OnlineScene,
    OnlineSettings,
    OnlineState,
    compute_drift,
)

type ShippingState = OnlineState[Array]  # its recent examples are rows of (price, y)

PARAMETER_COUNT = 3
DISTANCE_GRID = np.linspace(-1.5, 1.5, 7)  # shipping distances, relative to the mean
RECENT_EXAMPLE_COUNT = 120

# In dollars.
PRICE_GRID = np.linspace(0, 60, 121)
PRICE_CENTRE = 30.0
PRICE_SCALE = 8.0
DOLLARS_PER_LOGIT = 4.0  # the rise in price that lowers the log-odds of acceptance by 1
DOLLARS_PER_DISTANCE = 4.0  # how much more customers pay for each unit of distance
MAX_PRICE_DRIFT = 14.0
EXPLORATION_NOISE = 5.0  # the standard deviation of an offer around the best price


class ShippingSettings(OnlineSettings):
    median_price = NumberSetting(
        key="willing",
        label=msg("They will pay, $"),
        help=msg("The price that half of them accept. Move it while the stream plays."),
        default=25.0,
        slider_range=(8, 50),
    )
    alpha = OnlineSettings.alpha
    drift_amplitude = OnlineSettings.drift_amplitude
    iterations = OnlineSettings.iterations


def build_features(prices: Array, distances: Array | float) -> Array:
    """Return x = (1, scaled price, distance) along a new last axis. The arguments are broadcast."""
    columns: list[Array] = [*np.broadcast_arrays(1.0, (prices - PRICE_CENTRE) / PRICE_SCALE, distances)]
    return np.stack(columns, axis=-1)


def compute_median_price(settings: ShippingSettings, step: int) -> float:
    """Return the price that half of the customers accept at the mean distance, including the drift."""
    return settings.median_price + MAX_PRICE_DRIFT * compute_drift(settings, step)


def compute_true_theta(settings: ShippingSettings, step: int) -> Array:
    """Return the θ that generates the customers' answers at `step`."""
    intercept = compute_median_price(settings, step) - PRICE_CENTRE
    return np.array([intercept, -PRICE_SCALE, DOLLARS_PER_DISTANCE]) / DOLLARS_PER_LOGIT


def _find_best_prices(theta: Array, distances: Array) -> Array:
    """Return, for each of `distances`, the price in `PRICE_GRID` that maximises price × h(x)."""
    revenues: Array = PRICE_GRID * sigmoid(build_features(PRICE_GRID, distances[:, None]) @ theta)
    return np.asarray(PRICE_GRID[revenues.argmax(axis=1)])


def _compute_revenues(settings: ShippingSettings, learner: OnlineLearner) -> ExpectedRewards:
    """Return the expected revenue per customer, over `DISTANCE_GRID`, if each θ offers its best prices."""
    true_theta = compute_true_theta(settings, learner.step)

    def compute_revenue(theta: Array) -> float:
        prices = _find_best_prices(theta, DISTANCE_GRID)
        probabilities = sigmoid(build_features(prices, DISTANCE_GRID) @ true_theta)
        return float(np.mean(prices * probabilities))

    return ExpectedRewards(
        online=compute_revenue(learner.theta),
        frozen=compute_revenue(learner.frozen_theta),
        optimal=compute_revenue(true_theta),
    )


class ShippingPriceScene(OnlineScene[ShippingSettings, Array]):
    info = SceneInfo(
        title=msg("Online: prices"),
        question=msg("What if customers change their minds?"),
        kind=SceneKind.STREAM,
        view="mlgui.topics.stochastic.shipping_view:ShippingPriceView",
    )
    settings_class = ShippingSettings

    def create_initial_state(
        self, problem: None, settings: ShippingSettings, previous: ShippingState | None
    ) -> ShippingState:
        if previous:
            return previous
        learner = OnlineLearner.from_parameter_count(PARAMETER_COUNT)
        return OnlineState(learner, _compute_revenues(settings, learner), np.empty((0, 2)))

    def iterate_states(
        self, problem: None, settings: ShippingSettings, state: ShippingState
    ) -> Iterator[ShippingState]:
        while True:
            learner = state.learner
            rng = np.random.default_rng([settings.seed, learner.step])
            distances = rng.uniform(DISTANCE_GRID[0], DISTANCE_GRID[-1], EXAMPLES_PER_STEP)
            # Without noise it would learn nothing about the prices that it does not offer.
            noise = rng.normal(0, EXPLORATION_NOISE, EXAMPLES_PER_STEP)
            prices: Array = (_find_best_prices(learner.theta, distances) + noise).clip(0, PRICE_GRID[-1])
            X = build_features(prices, distances)
            true_z = X @ compute_true_theta(settings, learner.step)
            y = (rng.random(EXAMPLES_PER_STEP) < sigmoid(true_z)).astype(float)

            learner = learner.learn_examples(X, y, true_z, settings.alpha)
            new_examples = np.column_stack([prices, y])
            recent_examples = np.vstack([state.recent_examples, new_examples])[-RECENT_EXAMPLE_COUNT:]
            state = OnlineState(learner, _compute_revenues(settings, learner), recent_examples)
            yield state
