"""The ten results of the latest search, the weights, and the click-through rate over time."""

import math

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.plots.bars import BAR_HALF_HEIGHT, Bar, make_bar_chart
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, LineSegments, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.stochastic.clicks import (
    FEATURE_NAMES,
    ClickThroughSettings,
    ClickThroughState,
    SearchResults,
    compute_true_theta,
)
from mlgui.topics.stochastic.online import OnlineLearner
from mlgui.topics.stochastic.online_drawing import (
    MODEL_STYLES,
    UPDATE_FORMULA,
    describe_progress,
    make_reward_drawing,
    make_reward_readouts,
)
from mlgui.views.scene_view import Caption, SceneView

type ClickThroughSnapshot = Snapshot[ClickThroughSettings, None, ClickThroughState]

# They convert the standardised features to dollars and stars.
PRICE_MEAN = 550
PRICE_SCALE = 250
RATING_MEAN = 4
RATING_SCALE = 0.55


class ClickThroughView(SceneView[ClickThroughSnapshot]):
    left_width_percent = 52
    top_height_percent = 60
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("The ten results shown"), msg("of 100 generated phones"))
        self.weights_plot = Plot(msg("Weights"))
        self.history_plot = Plot(msg("Click-through rate"))
        self.side_plots = [self.history_plot]
        self.lower_plots = [self.weights_plot]

    def draw_snapshot(self, snapshot: ClickThroughSnapshot) -> Caption:
        state = snapshot.state
        self.main_plot.draw(_make_results_chart(state.recent_examples))
        self.weights_plot.draw(
            _make_weights_chart(state.learner, compute_true_theta(snapshot.settings, state.learner.step)),
            [LegendEntry(style.text, style.colour, "s") for style in MODEL_STYLES.values()],
        )
        self.history_plot.draw(
            make_reward_drawing(snapshot.metrics, snapshot.step, msg("Expected, %")),
            list(MODEL_STYLES.values()),
        )
        return Caption(
            UPDATE_FORMULA,
            [msg("Each search gives ten examples: clicked, or not."), describe_progress(state.learner)],
            make_reward_readouts(state.rewards, lambda percent: f"{percent:.1f}%"),
        )


def _make_results_chart(results: SearchResults) -> Drawing:
    """Return a bar of h(x) for each phone, coloured by whether it was clicked."""
    bars = []
    for index, x, h, is_clicked in zip(results.phone_indices, results.X, results.h, results.y, strict=True):
        *_, price, rating = x
        name = msg(
            "No. {phone}: ${price:.0f}, {stars:.1f} ★",
            phone=int(index) + 1,
            price=PRICE_MEAN + PRICE_SCALE * price,
            stars=RATING_MEAN + RATING_SCALE * rating,
        )
        # A blank value text, unlike an empty one, hides the number.
        bars.append(Bar(name, h, "good", msg("clicked")) if is_clicked else Bar(name, h, "faint", " "))
    axis = Axis(msg("Predicted chance of a click"), (0, 1.2), ticks={0: "0", 0.5: "0.5", 1: "1"})
    return make_bar_chart(bars, axis)


def _make_weights_chart(learner: OnlineLearner, true_theta: Array) -> Drawing:
    """Return a row for each feature: bars for the online and frozen weights, and a line at the true one."""
    marks: list[Mark] = [Rule(x=0, dashed=False)]
    for j, true_weight in enumerate(true_theta):
        marks += [
            Box((0, learner.theta[j]), (-j, -j + BAR_HALF_HEIGHT), "model"),
            Box((0, learner.frozen_theta[j]), (-j - BAR_HALF_HEIGHT, -j), "accent"),
            LineSegments(true_weight, -j - 0.44, true_weight, -j + 0.44, "ink", width=2.5),
        ]
    empty_bars = [Bar(name, math.nan) for name in FEATURE_NAMES]
    return make_bar_chart(empty_bars, Axis("", (-4, 2.5)), marks)
