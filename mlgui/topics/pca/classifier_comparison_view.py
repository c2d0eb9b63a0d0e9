"""Bar charts of each method's validation error and training time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from mlgui.base.grid import round_up
from mlgui.base.messages import Text, msg
from mlgui.base.timing import format_duration
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.pca import drawings
from mlgui.topics.pca.classifier_comparison import (
    METHODS,
    ClassifierComparisonSettings,
    MethodResult,
    MethodResults,
    get_component_count,
)
from mlgui.topics.pca.problem import PCAProblem
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView

METHOD_COLOURS = ("ghost", "accent", "model")  # in the order of `METHODS`
# An axis extends to these multiples of its longest bar, which leaves space for the text beside it.
ERROR_AXIS_FACTOR = 1.9
TIME_AXIS_FACTOR = 1.3

type ClassifierComparisonSnapshot = Snapshot[ClassifierComparisonSettings, PCAProblem, MethodResults]


class ClassifierComparisonView(SceneView[ClassifierComparisonSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Validation error of logistic regression"), msg("click the PCA bar"))
        self.time_plot = Plot(msg("Time to train"))
        self.variance_plot = Plot(msg("Variance retained"))
        self.side_plots = [self.variance_plot]
        self.lower_plots = [self.time_plot]

    def draw_snapshot(self, snapshot: ClassifierComparisonSnapshot) -> Caption:
        k = get_component_count(snapshot.problem, snapshot.settings)
        error_bars, time_bars = _make_bars(snapshot, k)
        on_press = partial(self._handle_press, snapshot, k)
        self.main_plot.draw(_make_chart(error_bars, msg("Error (%)"), ERROR_AXIS_FACTOR, on_press))
        self.time_plot.draw(_make_chart(time_bars, msg("Seconds"), TIME_AXIS_FACTOR, on_press))
        self.variance_plot.draw(drawings.make_variance_retained_drawing(snapshot, k))
        return _make_caption(snapshot, k)

    def _handle_press(self, snapshot: ClassifierComparisonSnapshot, k: int, pointer: Pointer) -> None:
        """Open the first scene with the same data and `k` if the PCA bar is pressed. Bar i is at y = −i."""
        if round(pointer.point[1]) == -METHODS.index("pca"):
            selection = replace(snapshot.experiment.data, y=snapshot.dataset.target_name)
            self.callbacks.open_scene("fit", selection, {"k": k, "scaling": snapshot.settings.scaling})


def _make_bars(snapshot: ClassifierComparisonSnapshot, k: int) -> tuple[list[Bar], list[Bar]]:
    """Return the error bars and the time bars. The value is NaN for a method that has not finished."""
    names = (
        msg("All {n} features", n=snapshot.problem.X.shape[1]),
        msg("PCA, k = {k}", k=k),
        msg("All, with λ = {lam}", lam=snapshot.settings.lam),
    )
    pending = [MethodResult(method, np.nan, np.nan, np.nan) for method in METHODS[len(snapshot.state) :]]
    error_bars = []
    time_bars = []
    for name, colour, result in zip(names, METHOD_COLOURS, [*snapshot.state, *pending], strict=True):
        error_text = msg(
            "{unseen:.1%} (training {train:.1%})", unseen=result.validation_error, train=result.train_error
        )
        error_bars.append(Bar(name, 100 * result.validation_error, colour, error_text))
        time_bars.append(Bar(name, result.seconds, colour, format_duration(result.seconds)))
    return error_bars, time_bars


def _make_chart(
    bars: list[Bar], axis_label: Text, axis_factor: float, on_press: Callable[[Pointer], None]
) -> Drawing:
    max_value = np.nanmax([0, *(bar.value for bar in bars)])
    axis = Axis(axis_label, (0, round_up(axis_factor * max_value)), sticky=True)
    return make_bar_chart(bars, axis, on_press=on_press)


def _make_caption(snapshot: ClassifierComparisonSnapshot, k: int) -> Caption:
    lines = [msg("PCA is fitted on the training rows only, and its own time is counted.")]
    if len(snapshot.state) == len(METHODS):
        raw, pca, regularised = snapshot.state
        time_fraction = pca.seconds / (raw.seconds or 1)
        lines.append(msg("With PCA, training took {share:.0%} of the time.", share=time_fraction))
        if regularised.validation_error <= pca.validation_error:
            lines.append(msg("Against overfitting, λ did at least as well here, and discards nothing."))
        else:
            lines.append(msg("Here PCA did better than this λ. It never looks at y, so try other λ first."))
    readouts = [(msg("Variance retained"), format_percent(snapshot.problem.get_variance_retained(k)))]
    return Caption(drawings.PCA_FORMULA, lines, readouts)
