"""The landmarks on the data, the Gaussian feature of each, and the features' weighted sum."""

import math
from functools import partial

import numpy as np

from mlgui.base.grid import UNIT_CIRCLE, Grid
from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Handle, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.surface import Camera, make_surface_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.svm.landmarks import (
    LandmarkModel,
    LandmarksPlotData,
    LandmarksSettings,
    compute_landmark_features,
)
from mlgui.topics.svm.problem import SvmProblem
from mlgui.views.dataset_scatter import make_data_drawing, make_examples_layer, make_examples_legend
from mlgui.views.decision_boundaries import make_contour_curve, make_pinned_boundaries, make_region_heat_map
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.theme import ColourRole

FORMULA = r"f_i = \exp\left(-\frac{{\|x - l^{(i)}\|}^2}{2\sigma^2}\right)"
MAX_SINGLE_ROW_TILE_COUNT = 3  # more feature maps are laid out in two rows
# Each feature map is a unit square.
TILE_GAP = 0.08
TILE_ROW_HEIGHT = 1.3

type LandmarksSnapshot = Snapshot[LandmarksSettings, SvmProblem, LandmarkModel, LandmarksPlotData]


class LandmarksView(SceneView[LandmarksSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Landmarks and boundary"), msg("drag a landmark"))
        self.surface_plot = Plot(msg("Weighted sum"), msg("drag to turn"))
        self.features_plot = Plot(msg("Each landmark's similarity"))
        self.side_plots = [self.surface_plot]
        self.lower_plots = [self.features_plot]

    def draw_snapshot(self, snapshot: LandmarksSnapshot) -> Caption:
        self._draw_landmarks(snapshot)
        self._draw_surface(snapshot)
        self.features_plot.draw(_make_feature_maps_drawing(snapshot))
        model = snapshot.state
        terms = (
            f"{'−' if weight < 0 else '+'} {format_number(abs(weight))} f{format_subscript(i)}"
            for i, weight in enumerate(model.theta[1:], 1)
        )
        lines: list[Text] = [
            msg("Predict {name} where:", name=snapshot.dataset.get_class_label(snapshot.problem.labels[1])),
            f"{format_number(model.theta[0])} {' '.join(terms)} ≥ 0",
            msg("Each f is 1 at its landmark, and fades with distance. A full SVM has one on every example."),
        ]
        return Caption(FORMULA, lines, [(msg("Training accuracy"), format_percent(model.train_accuracy))])

    def _draw_landmarks(self, snapshot: LandmarksSnapshot) -> None:
        dataset = snapshot.dataset
        landmarks = snapshot.state.landmarks
        sigma = snapshot.settings.sigma
        regions = snapshot.plot_data.regions

        def move_landmark(index: int, x: float, y: float) -> None:
            moved_landmarks = landmarks.copy()
            moved_landmarks[index] = x, y
            self.callbacks.drag_settings({"landmarks": moved_landmarks.tolist()})

        def get_hover_text(x: float, y: float) -> str:
            f = compute_landmark_features(snapshot.problem, sigma, landmarks, np.array([[x, y]]))[0]
            return "\n".join(f"f{format_subscript(i)} = {value:.2f}" for i, value in enumerate(f, 1))

        pin_marks, pin_entries = make_pinned_boundaries(
            snapshot, regions.plane, lambda plot_data: plot_data.regions
        )
        marks = [
            make_region_heat_map(dataset, regions, np.tanh(regions.confidence / 2)),
            make_examples_layer(dataset),
            *pin_marks,
            make_contour_curve(regions.boundary, width=2.5),
        ]
        sigma_ellipse = sigma * snapshot.problem.scaler.scale * UNIT_CIRCLE  # σ is in scaled units
        for index, landmark in enumerate(landmarks):
            x, y = landmark
            name = f"l{format_subscript(index + 1)}"
            marks += [
                make_contour_curve(landmark + sigma_ellipse, "muted", width=1.2, dashed=True),
                Handle(x, y, partial(move_landmark, index), name, "ink"),
                Label(name, x, y, anchor=(-0.6, 1.1), bold=True),
            ]
        legend = [
            *make_examples_legend(dataset),
            LegendEntry(msg("σ from a landmark"), "muted", "dashes"),
            *pin_entries,
        ]
        drawing = make_data_drawing(
            dataset, marks, self.callbacks.point_editor, get_hover_text=get_hover_text
        )
        self.main_plot.draw(drawing, legend)

    def _draw_surface(self, snapshot: LandmarksSnapshot) -> None:
        plot_data = snapshot.plot_data
        negative_class, positive_class = snapshot.problem.labels.tolist()
        max_score = np.abs(plot_data.surface_scores).max() or 1

        def get_facet_colour(score: float) -> tuple[ColourRole, float]:
            return positive_class if score >= 0 else negative_class, 0.15 + 0.65 * abs(score) / max_score

        def make_boundary_overlay(camera: Camera) -> list[Mark]:
            boundary = plot_data.regions.boundary
            x, y, _ = camera.project(boundary[:, 0], boundary[:, 1], 0)
            return [Curve(x, y, "ink", width=2)]

        azimuth, elevation = snapshot.settings.camera
        drawing = make_surface_drawing(
            snapshot.run_id,
            plot_data.surface_grid,
            plot_data.surface_scores,
            get_facet_colour,
            (snapshot.dataset.get_axis_label(0), snapshot.dataset.get_axis_label(1), "θᵀf"),
            (azimuth, elevation),
            self.callbacks.drag_settings,
            make_boundary_overlay,
        )
        self.surface_plot.draw(drawing)


def _make_feature_maps_drawing(snapshot: LandmarksSnapshot) -> Drawing:
    """Return a small heat map of each feature, in the colour of the class that its weight favours."""
    model = snapshot.state
    feature_maps = snapshot.plot_data.feature_maps
    grid = snapshot.plot_data.regions.grid
    negative_class, positive_class = snapshot.problem.labels.tolist()
    tile_count = len(feature_maps)
    column_count = math.ceil(tile_count / 2) if tile_count > MAX_SINGLE_ROW_TILE_COUNT else max(2, tile_count)
    marks: list[Mark] = []
    for index, (feature_map, weight, (x, y)) in enumerate(
        zip(feature_maps, model.theta[1:], model.landmarks, strict=True)
    ):
        row, column = divmod(index, column_count)
        left = column * (1 + TILE_GAP)
        bottom = -row * TILE_ROW_HEIGHT
        tile = Grid.from_ranges((left, left + 1), (bottom, bottom + 1), 2)
        tile_x = np.interp(x, grid.u[[0, -1]], tile.u)
        tile_y = np.interp(y, grid.v[[0, -1]], tile.v)
        text = f"{format_number(weight)} × f{format_subscript(index + 1)}"
        marks += [
            HeatMap(tile, 0.06 + 0.9 * feature_map, [positive_class if weight >= 0 else negative_class]),
            Points(tile_x, tile_y, "ink", size=6),
            Label(text, left + 0.5, bottom, anchor=(0.5, -0.1), bold=True, inline=True),
        ]
    x_axis = Axis("", (0, column_count * (1 + TILE_GAP) - TILE_GAP))
    return Drawing(marks, x_axis, Axis("", (bottom - 0.25, 1)), hide_axes=True)
