"""Plots a metric against the step, with comparison runs, pinned runs, settings changes and the cursor."""

from collections.abc import Mapping, Sequence

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import round_up
from mlgui.base.messages import Text, format_number, msg, tr
from mlgui.contract.scene import SceneKind
from mlgui.plots.marks import Curve, Mark, Points, Rule
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.history import MetricTable
from mlgui.runtime.snapshot import AnySnapshot
from mlgui.widgets.theme import ColourRole

COMPARISON_COLOURS = (0, 2, 3, 6)
FUTURE_OPACITY = 0.35  # of a curve beyond the cursor
MAX_EVENT_COUNT = 8  # only the latest settings changes are marked
MIN_STEP_LIMIT = 5
# Limits of the y axis, as multiples of the run's first value.
MAX_COMPARISON_RATIO = 1.5  # other runs extend the axis only this far
MAX_DIVERGENCE_RATIO = 8
MIN_LOG_RATIO = 1e-12
LOG_PADDING_FACTOR = 1.5


def _make_curve(
    metrics: MetricTable,
    metric: str,
    name: Text,
    colour: ColourRole,
    width: float,
    last_step: int | None = None,
    opacity: float = 1.0,
) -> Curve:
    """Return the curve of `metric` up to `last_step`, or else the whole curve with `name` at its end."""
    steps = metrics.steps
    values = metrics.get_series(metric)

    def describe_point(index: int) -> str:
        return tr(
            "{name}\nstep {step}: {value}",
            name=name,
            step=int(steps[index]),
            value=format_number(values[index], 6),
        )

    if last_step is None:
        return Curve(steps, values, colour, describe=describe_point, width=width, opacity=opacity, label=name)
    count = max(0, last_step + 1 - metrics.first_step)
    return Curve(steps[:count], values[:count], colour, describe=describe_point, width=width, opacity=opacity)


def make_history_drawing(
    snapshot: AnySnapshot,
    metric: str,
    name: Text,
    y_label: Text,
    log: bool,
    reference: tuple[float, Text] | None = None,
    step_label: Text | None = None,
    extra_metrics: Mapping[str, Text] | None = None,
) -> Drawing:
    """Return the history of `metric`, labelled `name`. It is opaque up to the cursor and faint beyond it.

    `reference` is the value and label of a horizontal line. `extra_metrics` maps other metrics of the same
    run to their labels.
    """
    metrics = snapshot.metrics
    step = snapshot.step
    marks: list[Mark] = [Rule(y=reference[0], label=reference[1])] if reference else []
    for pin in snapshot.pins:
        marks.append(_make_curve(pin.snapshot.metrics, metric, pin.label, pin.colour, 2))
    for extra_metric, label in (extra_metrics or {}).items():
        marks.append(_make_curve(metrics, extra_metric, label, 0, 2))
    curves: list[tuple[MetricTable, Text, ColourRole, float]] = [
        (table, comparison.label, colour, 2)
        for (comparison, table), colour in zip(snapshot.comparisons, COMPARISON_COLOURS, strict=False)
    ]
    curves.append((metrics, name, "model", 3))
    for table, label, colour, width in curves:
        if step < metrics.last_step:
            marks.append(_make_curve(table, metric, label, colour, 2, opacity=FUTURE_OPACITY))
            marks.append(_make_curve(table, metric, label, colour, width, last_step=step))
        else:
            marks.append(_make_curve(table, metric, label, colour, width))
    events = [event for event in snapshot.experiment.events if event.step >= metrics.first_step]
    for event in events[-MAX_EVENT_COUNT:]:
        changes = ", ".join(
            str(snapshot.describe_setting(key, value)) for key, value in event.changes.items()
        )
        marks.append(Rule(x=event.step, colour="accent", label=changes or msg("continued")))
    steps = metrics.steps
    values = metrics.get_series(metric)
    marks += [Rule(x=step, colour="ink", dashed=False, width=1), Points(step, values[steps == step], size=11)]

    tables = [*(table for table, *_ in curves), *(pin.snapshot.metrics for pin in snapshot.pins)]
    max_step = max(table.last_step for table in tables)
    step_limit = (
        max_step
        if snapshot.experiment.scene.info.kind is SceneKind.STREAM
        else round_up(max(max_step, MIN_STEP_LIMIT))
    )
    x_axis = Axis(
        step_label or msg("Iteration"), (metrics.first_step, step_limit), integer_ticks=True, sticky=True
    )
    all_series = [table.get_series(metric) for table in tables]
    y_axis = _make_value_axis(y_label, values, all_series, reference[0] if reference else None, log)
    return Drawing(marks, x_axis, y_axis)


def _make_value_axis(
    label: Text, run_values: Array, all_series: Sequence[Array], reference: float | None, log: bool
) -> Axis:
    """Return a y axis that covers `run_values`.

    A linear axis with a `reference` stops at `MAX_DIVERGENCE_RATIO` times the first value, so that the start
    of a diverging run stays visible.
    """
    all_values = np.concatenate([*all_series, [reference or np.nan]])
    all_values = all_values[np.isfinite(all_values)]
    run_values = run_values[np.isfinite(run_values)]
    first = float(run_values[0]) if len(run_values) else 1.0
    comparison_top = min(float(all_values.max(initial=first)), MAX_COMPARISON_RATIO * first)
    top = max(float(run_values.max(initial=first)), comparison_top)
    if log:
        min_positive = float(all_values[all_values > 0].min(initial=top or 1))
        bottom = max(min_positive, MIN_LOG_RATIO * (first or 1))
        span = bottom / LOG_PADDING_FACTOR, (top or 1) * LOG_PADDING_FACTOR
        return Axis(msg("{label}, log scale", label=label), span, log=True, sticky=True)
    if first > 0 and reference is not None:
        top = min(top, MAX_DIVERGENCE_RATIO * first)
    top = round_up(1.04 * top)
    bottom = -0.07 * top if reference else 0.0  # space for the label below the reference line
    return Axis(label, (bottom, top), sticky=True)
