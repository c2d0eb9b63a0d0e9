"""The fit to every sample, and bias² and variance against the degree."""

import numpy as np

from mlgui.base.messages import format_number, msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.polynomial.bias_variance import (
    GRID_X,
    SOURCE_ID,
    BiasVarianceSettings,
    ErrorDecomposition,
    NoisySamples,
)
from mlgui.views.model_curves import make_error_axis, make_true_curve
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"E[(h - y)^2] = (E[h] - f)^2 + E[(h - E[h])^2] + \sigma^2"
MAX_CURVE_COUNT = 60

type BiasVarianceSnapshot = Snapshot[BiasVarianceSettings, NoisySamples, ErrorDecomposition]


class BiasVarianceView(SceneView[BiasVarianceSnapshot]):
    left_width_percent = 56

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("One fit for each sample"))
        self.error_plot = Plot(msg("Bias² and variance"), msg("click a degree"))
        self.side_plots = [self.error_plot]

    def draw_snapshot(self, snapshot: BiasVarianceSnapshot) -> Caption:
        self._draw_fits(snapshot.problem, snapshot.state)
        self._draw_errors(snapshot)
        lines = [
            msg(
                "Bias is how far the mean fit lies from the true curve f. "
                "Variance is how far the fits lie from their mean."
            ),
            msg("No model can remove the noise, σ² = {noise}.", noise=snapshot.settings.noise**2),
        ]
        index = snapshot.settings.degree - 1
        readouts = [
            (msg("Bias²"), format_number(snapshot.state.bias_squared[index])),
            (msg("Variance"), format_number(snapshot.state.variance[index])),
        ]
        return Caption(FORMULA, lines, readouts)

    def _draw_fits(self, samples: NoisySamples, state: ErrorDecomposition) -> None:
        # All the fits are one curve, with NaN between them.
        fits = np.pad(state.predictions[:MAX_CURVE_COUNT], ((0, 0), (0, 1)), constant_values=np.nan)
        fits_x = np.tile(np.append(GRID_X, np.nan), len(fits))
        true_marks, true_legend = make_true_curve(SOURCE_ID, GRID_X)
        marks: list[Mark] = [
            Curve(fits_x, fits.ravel(), width=1, opacity=0.4),
            Curve(GRID_X, state.predictions.mean(axis=0), "good", width=3.5, name=msg("their mean")),
            *true_marks,
            Points(samples.x, samples.y[0], 0, size=7),
        ]
        legend = [
            LegendEntry(msg("fits"), "model", "line"),
            LegendEntry(msg("their mean"), "good", "line"),
            *true_legend,
            LegendEntry(msg("the first sample"), 0),
        ]
        self.main_plot.draw(Drawing(marks, Axis("x", (-0.1, 4.1)), Axis("y", (0.5, 6))), legend)

    def _draw_errors(self, snapshot: BiasVarianceSnapshot) -> None:
        state = snapshot.state
        degree = snapshot.settings.degree
        max_degree = len(state.variance)
        degrees = np.arange(1, max_degree + 1)

        def select_degree(pointer: Pointer) -> None:
            self.callbacks.change_settings({"degree": min(max(round(pointer.point[0]), 1), max_degree)})

        marks: list[Mark] = [Rule(x=degree, colour="ink", dashed=False)]
        for pin in snapshot.pins:
            pinned = pin.snapshot.state
            marks.append(Curve(degrees, pinned.bias_squared + pinned.variance, pin.colour, label=pin.label))
        total = state.bias_squared + state.variance
        legend = []
        for errors, colour, name in (
            (total, "ink", msg("sum")),
            (state.bias_squared, "good", msg("bias²")),
            (state.variance, "model", msg("variance")),
        ):
            marks.append(Curve(degrees, errors, colour, name=name, dashed=errors is total))
            marks.append(Points(degree, errors[degree - 1], colour, size=11))
            legend.append(LegendEntry(name, colour, "line"))
        x_axis = Axis(msg("Polynomial degree"), (0.5, max_degree + 0.5), integer_ticks=True)
        y_axis = Axis(msg("Squared error"), make_error_axis([total], 1.2 * float(total[0])).span, sticky=True)
        self.error_plot.draw(Drawing(marks, x_axis, y_axis, on_press=select_degree), legend)
