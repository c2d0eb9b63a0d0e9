"""The polynomial over the data, a bar for each θⱼ, and thumbnails of three reference fits."""

from dataclasses import replace

import numpy as np

from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.models.batch_fitter import FittedModel
from mlgui.models.power_centre import describe_power_centre
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, CachedLayer, Curve, Mark, Points
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.polynomial.fit import PolynomialProblem, PolynomialSettings, PolynomialState, ReferenceFits
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer, make_examples_legend
from mlgui.views.model_curves import make_model_marks, make_true_curve, sample_feature_range
from mlgui.views.scene_view import Caption, SceneView

COST_FORMULA = (
    r"J(\theta) = \frac{1}{2m} \left[ \sum_{i=1}^{m} (h(x^{(i)}) - y^{(i)})^2 + \lambda \sum_{j=1}^{d} "
    r"\theta_j^2 \right]"
)
MAX_THUMBNAIL_POINT_COUNT = 300
MIN_BAR_SLOT_COUNT = 8
NEGATIVE_COLOUR = 0
POSITIVE_COLOUR = 1

type PolynomialSnapshot = Snapshot[PolynomialSettings, PolynomialProblem, PolynomialState, ReferenceFits]


class PolynomialView(SceneView[PolynomialSnapshot]):
    left_width_percent = 60
    top_height_percent = 66

    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("The fit"))
        self.coefficient_plot = Plot(msg("Size of each θⱼ"), msg("on scaled features"))
        self.side_plots = [self.coefficient_plot]
        self.lower_plots = [Plot(msg("Underfit")), Plot(msg("Just right")), Plot(msg("Overfit"))]
        self._drawn_fits: ReferenceFits | None = None

    def draw_snapshot(self, snapshot: PolynomialSnapshot) -> Caption:
        self._draw_fit(snapshot)
        self._draw_coefficients(snapshot)
        # The thumbnails change only with the data, so a slider need not repaint them.
        if snapshot.plot_data is not self._drawn_fits or not self.lower_plots[0].viewport.drawing:
            self._draw_thumbnails(snapshot)
        return _make_caption(snapshot)

    def _draw_fit(self, snapshot: PolynomialSnapshot) -> None:
        dataset = snapshot.dataset
        x = sample_feature_range(dataset)
        true_marks, true_legend = make_true_curve(snapshot.experiment.data.source, x)
        marks: list[Mark] = [
            CachedLayer(dataset, lambda: [*true_marks, *make_examples_layer(dataset).build()])
        ]
        legend = [LegendEntry(msg("training"), 0), *make_examples_legend(dataset), *true_legend]
        for pin in snapshot.pins:
            marks.append(
                Curve(x, pin.snapshot.state.fit.predict(x[:, None]), pin.colour, width=2, name=pin.label)
            )
            legend.append(LegendEntry(pin.label, pin.colour, "line"))
        _, model_marks = make_model_marks(dataset, snapshot.state.fit)
        drawing = make_data_drawing(dataset, [*marks, *model_marks], self.callbacks.point_editor)
        self.main_plot.draw(drawing, legend, msg("drag a point"))

    def _draw_coefficients(self, snapshot: PolynomialSnapshot) -> None:
        weights = snapshot.state.coefficients.theta_scaled[1:]
        target_scale = float(snapshot.problem.fitter.target_scaler.scale[0])
        bottom = 10.0 ** np.floor(np.log10(target_scale) - 2)
        top = max(1e6 * bottom, 3 * float(np.abs(weights).max()))
        marks: list[Mark] = []
        for j, weight in enumerate(weights.tolist(), 1):
            colour = POSITIVE_COLOUR if weight > 0 else NEGATIVE_COLOUR
            text = f"θ{format_subscript(j)} = {format_number(weight)}"
            marks.append(
                Box((j - 0.38, j + 0.38), (bottom, max(abs(weight), bottom)), colour, tooltip_text=text)
            )
        for pin in snapshot.pins:
            theta = pin.snapshot.state.coefficients.theta_scaled
            marks.append(Points(np.arange(1, len(theta)), np.abs(theta[1:]), pin.colour, name=pin.label))
        x_axis = Axis("j", (0.3, max(len(weights), MIN_BAR_SLOT_COUNT) + 0.7), integer_ticks=True)
        y_axis = Axis("|θⱼ|", (bottom, top), log=True, sticky=True)
        legend = [
            LegendEntry(msg("positive"), POSITIVE_COLOUR, "s"),
            LegendEntry(msg("negative"), NEGATIVE_COLOUR, "s"),
        ]
        self.coefficient_plot.draw(Drawing(marks, x_axis, y_axis), legend)

    def _draw_thumbnails(self, snapshot: PolynomialSnapshot) -> None:
        fits = self._drawn_fits = snapshot.plot_data
        best_plot = self.lower_plots[1]
        for plot, fit in zip(self.lower_plots, fits, strict=True):
            if fit is fits.best and plot is not best_plot:
                plot.draw(make_placeholder_drawing(msg("None for this data")), hint="")
            else:
                self._draw_thumbnail(plot, snapshot, fit)

    def _draw_thumbnail(self, plot: Plot, snapshot: PolynomialSnapshot, fit: FittedModel) -> None:
        dataset = snapshot.dataset
        degree = fit.model.degree

        def select_fit(pointer: Pointer) -> None:
            self.callbacks.change_settings({"degree": degree, "lambda": 0})

        def build_marks() -> list[Mark]:
            rows = slice(MAX_THUMBNAIL_POINT_COUNT)
            _, model_marks = make_model_marks(dataset, fit)
            return [Points(dataset.X_train[rows, 0], dataset.y_train[rows], 0, size=6), *model_marks]

        drawing = make_data_drawing(dataset, [CachedLayer(snapshot.problem, build_marks)], None)
        plot.draw(replace(drawing, hide_axes=True, on_press=select_fit), hint=f"d = {degree}")


def _make_caption(snapshot: PolynomialSnapshot) -> Caption:
    dataset = snapshot.dataset
    fit, coefficients = snapshot.state
    lam = fit.model.lam
    weights = coefficients.theta_scaled[1:]
    training_cost = fit.compute_cost()
    penalty = lam * float(weights @ weights) / (2 * len(dataset.y_train))
    lines: list[Text] = [
        msg("J = {fit} + {penalty} of penalty, with λ = {lam}", fit=training_cost, penalty=penalty, lam=lam),
        *describe_power_centre(dataset, np.array([coefficients.centre])),
    ]
    readouts = [(msg("Training error"), format_number(training_cost))]
    if not dataset.training_mask.all():
        readouts.append((msg("Held-out error"), format_number(snapshot.state.compute_holdout_cost())))
    return Caption(COST_FORMULA, lines, readouts)
