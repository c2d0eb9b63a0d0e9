"""Online learning of the click-through rate: show the ten likeliest results, and learn from the clicks."""

from collections.abc import Iterator
from typing import NamedTuple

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

PHONE_COUNT = 100
FEATURE_NAMES = ("θ₀", msg("name matches"), msg("text matches"), msg("price"), msg("stars"))
MAX_STANDARD_SCORE = 1.7  # of a phone's price and rating; a uniform variable in this range has variance ≈ 1
MAX_WEIGHT_DRIFT = 1.5
RATE_SMOOTHING = 0.09  # the weight of the latest search in the moving averages of the click-through rate


class ClickThroughSettings(OnlineSettings):
    price_weight = NumberSetting(
        key="taste",
        label=msg("Cheap ↔ dear"),
        help=msg("Whether shoppers want low prices or high ones. Move it while the stream plays."),
        default=-1.0,
        slider_range=(-1.5, 1.5),
    )
    alpha = OnlineSettings.alpha
    drift_amplitude = OnlineSettings.drift_amplitude
    iterations = OnlineSettings.iterations


class SearchResults(NamedTuple):
    """The phones that one search shows, in order of rank."""

    phone_indices: Array
    X: Array
    true_z: Array  # the true log-odds of a click
    h: Array  # the predicted probability of a click
    y: Array  # 1 if it was clicked


type ClickThroughState = OnlineState[SearchResults]


def compute_true_theta(settings: ClickThroughSettings, step: int) -> Array:
    """Return the θ that generates the clicks at `step`, in the order of `FEATURE_NAMES`."""
    price_weight = settings.price_weight + MAX_WEIGHT_DRIFT * compute_drift(settings, step)
    return np.array([-3.0, 0.8, 0.4, price_weight, 0.5])


def _generate_features(seed: int, rng: np.random.Generator) -> Array:
    """Return X (`PHONE_COUNT`, 5) for one search. Price and rating depend on `seed` only, not on `rng`."""
    catalogue = np.random.default_rng(seed).uniform(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE, (PHONE_COUNT, 2))
    match_counts = rng.binomial((2, 4), 0.2, (PHONE_COUNT, 2))  # in the name, and in the text
    return np.column_stack([np.ones(PHONE_COUNT), match_counts, catalogue])


def _select_top_results(z: Array) -> Array:
    """Return the indices of the `EXAMPLES_PER_STEP` largest scores `z`, in descending order."""
    return np.argsort(-z, kind="stable")[:EXAMPLES_PER_STEP]


def _simulate_search(
    settings: ClickThroughSettings, learner: OnlineLearner
) -> tuple[SearchResults, ExpectedRewards]:
    """Return what `learner` shows at its step, and each model's expected click-through rate in percent."""
    rng = np.random.default_rng([settings.seed, 1, learner.step])
    X = _generate_features(settings.seed, rng)
    true_theta = compute_true_theta(settings, learner.step)
    true_z = X @ true_theta

    def compute_rate(theta: Array) -> float:
        return float(100 * sigmoid(true_z[_select_top_results(X @ theta)]).mean())

    indices = _select_top_results(X @ learner.theta)
    y = (rng.random(EXAMPLES_PER_STEP) < sigmoid(true_z[indices])).astype(float)
    results = SearchResults(indices, X[indices], true_z[indices], sigmoid(X[indices] @ learner.theta), y)
    rates = ExpectedRewards(
        online=compute_rate(learner.theta),
        frozen=compute_rate(learner.frozen_theta),
        optimal=compute_rate(true_theta),
    )
    return results, rates


class ClickThroughScene(OnlineScene[ClickThroughSettings, SearchResults]):
    info = SceneInfo(
        title=msg("Online: clicks"),
        question=msg("Which ten results should a search show?"),
        kind=SceneKind.STREAM,
        view="mlgui.topics.stochastic.clicks_view:ClickThroughView",
    )
    settings_class = ClickThroughSettings

    def create_initial_state(
        self, problem: None, settings: ClickThroughSettings, previous: ClickThroughState | None
    ) -> ClickThroughState:
        """Step 0 shows the first search, before its clicks are learnt from."""
        if previous:
            return previous
        learner = OnlineLearner.from_parameter_count(len(FEATURE_NAMES))
        results, rates = _simulate_search(settings, learner)
        return OnlineState(learner, rates, results)

    def iterate_states(
        self, problem: None, settings: ClickThroughSettings, state: ClickThroughState
    ) -> Iterator[ClickThroughState]:
        while True:
            results, rates = _simulate_search(settings, state.learner)
            weight = max(RATE_SMOOTHING, 1 / (1 + state.learner.step))  # a plain mean for the first steps
            mean_rates = ExpectedRewards(
                *(mean + weight * (rate - mean) for mean, rate in zip(state.rewards, rates, strict=True))
            )
            learner = state.learner.learn_examples(results.X, results.y, results.true_z, settings.alpha)
            state = OnlineState(learner, mean_rates, results)
            yield state
