"""The probability of acceptance and the expected revenue at each price, and the revenue over time."""

from mlgui.base.arrays import Array
from mlgui.base.messages import format_number, msg
from mlgui.engine.logistic_regression import sigmoid
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Handle, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.stochastic.online_drawing import (
    MODEL_STYLES,
    UPDATE_FORMULA,
    describe_progress,
    make_reward_drawing,
    make_reward_readouts,
)
from mlgui.topics.stochastic.shipping import (
    PRICE_GRID,
    ShippingSettings,
    ShippingState,
    build_features,
    compute_median_price,
    compute_true_theta,
)
from mlgui.views.scene_view import Caption, SceneView

type ShippingSnapshot = Snapshot[ShippingSettings, None, ShippingState]

PRICE_AXIS = Axis(msg("Price, $, at the usual distance"), (0, PRICE_GRID[-1]))
# Answers are drawn outside [0, 1], clear of the curves.
REFUSED_Y = -0.06
ACCEPTED_Y = 1.06


class ShippingPriceView(SceneView[ShippingSnapshot]):
    left_width_percent = 52
    top_height_percent = 58
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Will they accept the price?"), msg("drag their taste"))
        self.revenue_plot = Plot(msg("Which price earns most?"))
        self.history_plot = Plot(msg("Takings per customer"))
        self.side_plots = [self.history_plot]
        self.lower_plots = [self.revenue_plot]

    def draw_snapshot(self, snapshot: ShippingSnapshot) -> Caption:
        learner = snapshot.state.learner
        # At the last step, a change of settings has produced no state yet, but the handle must follow it.
        is_last_step = snapshot.step >= snapshot.metrics.last_step
        settings = snapshot.final_settings if is_last_step else snapshot.settings
        thetas = {
            "best": compute_true_theta(settings, learner.step),
            "frozen": learner.frozen_theta,
            "online": learner.theta,
        }
        X = build_features(PRICE_GRID, 0.0)
        probabilities = {model: sigmoid(X @ theta) for model, theta in thetas.items()}
        median_price = compute_median_price(settings, learner.step)
        self._draw_probabilities(probabilities, snapshot.state.recent_examples, median_price)
        self.revenue_plot.draw(_make_revenue_drawing(probabilities))
        self.history_plot.draw(make_reward_drawing(snapshot.metrics, snapshot.step, msg("Expected, $")))
        return Caption(
            UPDATE_FORMULA,
            [
                describe_progress(learner),
                msg("Offers vary a little, so that it keeps learning about other prices."),
            ],
            make_reward_readouts(snapshot.state.rewards, lambda revenue: "$" + format_number(revenue)),
        )

    def _draw_probabilities(
        self, probabilities: dict[str, Array], examples: Array, median_price: float
    ) -> None:
        """Draw each model's h(x) over `PRICE_GRID`, and the rows (price, y) of `examples`."""
        prices, y = examples.T
        refused_prices = prices[y == 0]
        accepted_prices = prices[y == 1]
        marks: list[Mark] = [
            Points(refused_prices, [REFUSED_Y] * len(refused_prices), "bad", size=7, shape="s"),
            Points(accepted_prices, [ACCEPTED_Y] * len(accepted_prices), "good", size=7),
            *(_make_model_curve(model, h) for model, h in probabilities.items()),
            Handle(median_price, 0.5, self._drag_median_price, msg("Half of them accept"), "ink"),
        ]
        legend = [*MODEL_STYLES.values(), LegendEntry(msg("yes"), "good"), LegendEntry(msg("no"), "bad", "s")]
        y_axis = Axis("P(y = 1 | x)", (-0.12, 1.12))
        self.main_plot.draw(Drawing(marks, PRICE_AXIS, y_axis, on_press=self._begin_drag), legend)

    def _begin_drag(self, pointer: Pointer) -> DragHandler:
        return lambda moved_pointer: self._drag_median_price(*moved_pointer.point)

    def _drag_median_price(self, x: float, y: float) -> None:
        min_price, max_price = ShippingSettings.median_price.slider_range
        self.callbacks.drag_settings({"willing": round(min(max(x, min_price), max_price), 1)})


def _make_model_curve(model: str, values: Array) -> Curve:
    """Return `values` against `PRICE_GRID`, in the style `MODEL_STYLES[model]`."""
    style = MODEL_STYLES[model]
    return Curve(PRICE_GRID, values, style.colour, dashed=style.shape == "dashes", name=style.text)


def _make_revenue_drawing(probabilities: dict[str, Array]) -> Drawing:
    """Return each model's price × h(x) with its maximum marked. The online model's maximum is labelled."""
    marks: list[Mark] = []
    for model, h in probabilities.items():
        revenues = PRICE_GRID * h
        best_price = PRICE_GRID[revenues.argmax()]
        marks.append(_make_model_curve(model, revenues))
        marks.append(Points(best_price, revenues.max(), MODEL_STYLES[model].colour, size=11))
        if model == "online":
            text = msg("offer ${price:.0f}", price=best_price)
            marks.append(
                Label(text, best_price, revenues.max(), "model", anchor=(0.5, 1.4), bold=True, size=15)
            )
    return Drawing(marks, PRICE_AXIS, Axis(msg("Price × chance"), (0, 45)))
