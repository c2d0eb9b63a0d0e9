"""A linear hypothesis as an equation, as a line over the data, and as predicted against actual values."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, format_subscript, msg, tr
from mlgui.engine.optimisation.objective import Iterate
from mlgui.models.cost_surface import QuadraticSurface
from mlgui.models.least_squares import LeastSquaresProblem
from mlgui.plots.marks import Curve, LineSegments, Mark
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.descent.settings import LineFitSettings
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer, make_scatter_marks
from mlgui.views.point_editor import PointEditor
from mlgui.widgets.theme import ColourRole

MAX_TERM_COUNT = 3  # of an equation, besides θ₀
MAX_RESIDUAL_COUNT = 300
MAX_PREDICTION_COUNT = 3000  # these points move at every step, so they cannot be cached
LINE_POINT_COUNT = 30

type LineFitSnapshot[SettingsT: LineFitSettings] = Snapshot[
    SettingsT, LeastSquaresProblem, Iterate, QuadraticSurface
]


def format_hypothesis(problem: LeastSquaresProblem, theta: Array) -> str:
    """Return the equation of the scaled `theta` in the data's units, such as "h(x) = 1.2 + 0.5 x"."""
    intercept, *weights = problem.scaler.to_data_units(theta)
    indices = problem.feature_indices
    names = ["x"] if indices == [0] else [f"x{format_subscript(j + 1)}" for j in indices]
    terms = [
        f"{'−' if weight < 0 else '+'} {format_number(abs(weight), 4)} {name}"
        for weight, name in zip(weights, names, strict=True)
    ]
    if len(terms) > MAX_TERM_COUNT:
        terms[MAX_TERM_COUNT:] = ["+ …"]
    return " ".join(["h(x) =", format_number(intercept, 4), *terms])


def make_hypothesis_curve(
    problem: LeastSquaresProblem, theta: Array, x: Array, colour: ColourRole = "model", **style: Any
) -> Curve:
    """Return h for the scaled `theta` at the values `x` of the only feature. `style` goes to `Curve`."""
    return Curve(x, problem.predict(theta, x[:, None]), colour, **style)


def make_line_drawing[SettingsT: LineFitSettings](
    snapshot: LineFitSnapshot[SettingsT],
    point_editor: PointEditor,
    background: Sequence[Mark],
    foreground: Sequence[Mark],
) -> Drawing:
    """Return the examples of one feature with their residuals, the pinned hypotheses and the current one."""
    problem = snapshot.problem
    dataset = snapshot.dataset
    theta = snapshot.state.theta
    marks = list(background)
    if snapshot.settings.show_residuals:
        stride = 1 + len(dataset.y_train) // MAX_RESIDUAL_COUNT
        X = dataset.X_train[::stride]
        y = dataset.y_train[::stride]
        marks.append(LineSegments(X[:, 0], y, X[:, 0], problem.predict(theta, X), opacity=0.4))
    marks.append(make_examples_layer(dataset))
    x = np.linspace(*dataset.axis_spans[0], LINE_POINT_COUNT)
    marks += [
        make_hypothesis_curve(
            pin.snapshot.problem, pin.snapshot.state.theta, x, pin.colour, name=pin.label, label=pin.label
        )
        for pin in snapshot.pins
    ]
    marks.append(make_hypothesis_curve(problem, theta, x, width=3.5, name="h(x)"))
    return make_data_drawing(dataset, [*marks, *foreground], point_editor)


def make_prediction_drawing(
    problem: LeastSquaresProblem, theta: Array, show_residuals: bool
) -> tuple[Drawing, Text]:
    """Return a scatter plot of h(x) against y, and its hint. Large data is subsampled."""
    dataset = problem.dataset
    span = dataset.axis_spans[-1]
    stride = 1 + len(dataset.y) // MAX_PREDICTION_COUNT
    if stride == 1:
        sample = dataset
        hint = msg("predicted against actual")
    else:
        sample = dataset.select_rows(np.flatnonzero(dataset.training_mask)[::stride])
        hint = msg("1 row in {stride} shown", stride=stride)
    h = problem.predict(theta, sample.X)

    def describe_point(row: int) -> str:
        return tr(
            "actual {actual}\npredicted {predicted}", actual=float(sample.y[row]), predicted=float(h[row])
        )

    marks: list[Mark] = []
    if show_residuals:
        residual_stride = 1 + len(h) // MAX_RESIDUAL_COUNT
        y = sample.y[::residual_stride]
        marks.append(LineSegments(y, y, y, h[::residual_stride], opacity=0.4))
    marks += make_scatter_marks(sample, sample.y, h, describe_point)
    marks.append(Curve(span, span, width=2.5, label=msg("perfect fit")))
    x_axis = Axis(msg("Actual: {name}", name=dataset.format_name(dataset.target_name)), span)
    return Drawing(marks, x_axis, Axis(msg("Predicted"), span)), hint
