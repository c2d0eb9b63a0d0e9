"""A feature's histogram before and after its transform, and the z-scores of one inspected row."""

from dataclasses import replace

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.engine.features.power_transform import PowerTransform, compute_skewness
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.hit_testing import HIT_RADIUS_PIXELS, find_nearest_point
from mlgui.plots.marks import Box, Label, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.topics.anomaly import drawings
from mlgui.topics.anomaly.detector import Detector
from mlgui.topics.anomaly.features import AnomalyFeaturesSettings
from mlgui.views.dataset_scatter import make_data_drawing
from mlgui.views.scene_view import Caption, SceneView

BIN_COUNT = 24
MAX_BAR_COUNT = 6
MAX_NORMAL_Z_SCORE = 3
MAX_READOUT_COUNT = 3

type AnomalyFeaturesSnapshot = drawings.DetectorSnapshot[AnomalyFeaturesSettings]


class AnomalyFeaturesView(SceneView[AnomalyFeaturesSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Examples"), msg("click an anomaly to inspect it"))
        self.data_plot = self.main_plot
        self.raw_plot = Plot(msg("As measured"))
        self.transformed_plot = Plot(msg("Transformed"))
        self.z_score_plot = Plot(msg("How unusual is it?"))
        self.side_plots = [self.z_score_plot]
        self.lower_plots = [self.raw_plot, self.transformed_plot]

    def draw_snapshot(self, snapshot: AnomalyFeaturesSnapshot) -> Caption:
        detector = snapshot.problem
        evaluation = snapshot.plot_data.evaluation
        row = _select_inspected_row(detector, snapshot.settings.inspected_row_number)
        is_flagged = detector.log_p[row] < evaluation.log_epsilon
        is_missed = detector.is_anomaly[row] and not is_flagged
        if is_flagged:
            outcome = msg("flagged")
        elif is_missed:
            outcome = msg("missed")
        else:
            outcome = msg("not flagged")
        self._draw_examples(snapshot, row, outcome)
        self.z_score_plot.draw(_make_z_score_chart(detector, row), hint=outcome)

        j = detector.selected_feature_index
        raw_values = detector.append_derived_feature(snapshot.dataset.X_train)[:, j]
        transformed_values = detector.F_train[:, j]
        transform_label = _format_transform(detector.transforms[j])
        self.raw_plot.draw(drawings.make_feature_histogram(raw_values, detector.feature_labels[j], BIN_COUNT))
        self.transformed_plot.draw(
            drawings.make_feature_histogram(transformed_values, transform_label, BIN_COUNT)
        )

        lines: list[Text] = [
            msg(
                "Skewness is {before} as measured and {after} transformed; a bell's is 0.",
                before=_compute_rounded_skewness(raw_values),
                after=_compute_rounded_skewness(transformed_values),
            )
        ]
        if is_missed:
            lines.append(msg("This anomaly looks ordinary. Build a new feature on which it stands out."))
        readouts = drawings.make_evaluation_readouts(evaluation)[-MAX_READOUT_COUNT:]
        return Caption(drawings.DENSITY_FORMULAS[snapshot.settings.model], lines, readouts)

    def _draw_examples(self, snapshot: AnomalyFeaturesSnapshot, inspected_row: int, outcome: Text) -> None:
        dataset = snapshot.dataset
        plane = snapshot.plot_data.contours.plane
        x = dataset.get_axis_values(plane.x_index)
        y = dataset.get_axis_values(plane.y_index)
        marks, legend = drawings.make_density_marks(snapshot)
        marks += [
            Points(x[inspected_row], y[inspected_row], "ink", size=26, fill="ring"),
            Label(outcome, x[inspected_row], y[inspected_row], anchor=(-0.3, 0.5), bold=True),
        ]
        is_anomaly = snapshot.problem.is_anomaly
        clickable_rows = np.flatnonzero(is_anomaly) if is_anomaly.any() else np.arange(len(x))

        def handle_press(pointer: Pointer) -> DragHandler | None:
            index, distance = find_nearest_point(
                pointer.scale, x[clickable_rows], y[clickable_rows], pointer.x, pointer.y
            )
            if distance <= HIT_RADIUS_PIXELS:
                self.callbacks.change_settings({"inspect": int(clickable_rows[index]) + 1})
            return self.callbacks.point_editor.handle_press(pointer)

        drawing = make_data_drawing(dataset, marks, self.callbacks.point_editor, plane)
        self.main_plot.draw(replace(drawing, on_press=handle_press), legend)


def _format_transform(transform: PowerTransform) -> str:
    """Return a formula such as "log(x + 0.5)"."""
    if transform.power == 1:
        return "x"
    argument = "x"
    if transform.c:
        sign = "−" if transform.c < 0 else "+"
        argument = f"x {sign} {format_number(abs(transform.c))}"
    return f"log({argument})" if transform.power == 0 else f"({argument})^{format_number(transform.power)}"


def _compute_rounded_skewness(values: Array) -> float:
    return round(float(compute_skewness(values[:, None])[0]), 2)


def _compute_z_scores(detector: Detector, F: Array) -> Array:
    return np.asarray((F - detector.marginals.mu) / detector.marginals.sigma)


def _select_inspected_row(detector: Detector, row_number: int | None) -> int:
    """Return the index of the 1-based `row_number`.

    If it is None, return the validation anomaly nearest to μ, or without one the row farthest from μ. The
    distance leaves out the derived feature, so that adding one does not select another row.
    """
    if row_number is not None:
        return min(row_number, len(detector.log_p)) - 1
    n = len(detector.dataset.feature_names)
    squared_distances = (_compute_z_scores(detector, detector.F)[:, :n] ** 2).sum(axis=1)
    if not detector.has_validation_anomalies:
        return int(squared_distances.argmax())
    return int(np.where(detector.is_anomaly & detector.validation_mask, squared_distances, np.inf).argmin())


def _make_z_score_chart(detector: Detector, row: int) -> Drawing:
    """Return a bar for each of the `MAX_BAR_COUNT` features of `row` with the largest |x − μ| / σ."""
    z = np.abs(_compute_z_scores(detector, detector.F[row]))
    bars = [
        Bar(
            detector.feature_labels[j],
            z[j],
            "bad" if z[j] > MAX_NORMAL_Z_SCORE else "accent",
            f"{format_number(z[j], 2)} σ",
        )
        for j in np.sort(np.argsort(-z)[:MAX_BAR_COUNT])
    ]
    normal_range = Box((0, MAX_NORMAL_Z_SCORE), (-np.inf, np.inf), "good", 0.12)
    axis = Axis(msg("Distance from μ, in σ"), (0, max(2 * MAX_NORMAL_Z_SCORE, 1.25 * z.max())))
    return make_bar_chart(bars, axis, [normal_range])
