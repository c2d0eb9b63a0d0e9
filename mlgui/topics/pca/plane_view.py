"""A rotatable 3-D scatter plot, with its projection onto the plane of the first two components."""

from dataclasses import replace
from itertools import product

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import format_number, msg
from mlgui.plots.marks import Area, Arrow, Curve, Label, LineSegments, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.surface import Camera, make_rotatable_drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.pca import drawings
from mlgui.topics.pca.plane import (
    FIRST_COMPONENT_STEP,
    PROJECTION_STEP,
    SECOND_COMPONENT_STEP,
    PCAPlaneSettings,
)
from mlgui.topics.pca.problem import PCAProblem
from mlgui.views.dataset_scatter import get_marker_size
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView

# Both are indexed by step.
NEXT_STEP_LABELS = (msg("Find u₁"), msg("Find u₂"), msg("Project"), msg("Finished"))
STEP_DESCRIPTIONS = (
    msg("Each example has three features."),
    msg("u₁ is the direction with the most variance."),
    msg("u₂ is the best direction at right angles to it. The two span a plane."),
    msg("On the plane, two numbers z₁ and z₂ place each example."),
)
MAX_POINT_COUNT = 1000
EXTENT_QUANTILE = 0.97  # of the absolute coordinates, so that outliers do not set the scale
MIN_BOX_HEIGHT = 0.4  # relative to its width
ARROW_LENGTH = 0.8  # relative to half the box's width
SQUARE_OUTLINE = np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]])

type PCAPlaneSnapshot = Snapshot[PCAPlaneSettings, PCAProblem, int, float]


class PCAPlaneView(SceneView[PCAPlaneSnapshot]):
    left_width_percent = 64
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Three features"), msg("drag to turn"))
        self.map_plot = Plot(msg("The plane, seen flat"))
        self.side_plots = [self.map_plot]

    def draw_snapshot(self, snapshot: PCAPlaneSnapshot) -> Caption:
        problem = snapshot.problem
        camera = _create_camera(problem, snapshot.settings)
        marks = [
            *_make_box_marks(problem, camera),
            *_make_plane_marks(snapshot, camera),
            *_make_example_marks(snapshot, camera),
            *_make_component_marks(snapshot, camera),
        ]
        self.main_plot.draw(
            make_rotatable_drawing(marks, camera, self.callbacks.drag_settings, equal_aspect=True)
        )
        map_drawing, legend = drawings.make_map_drawing(problem, snapshot.settings)
        self.map_plot.draw(replace(map_drawing, aspect_ratio=1), legend)
        variances = problem.components.variances
        lines = [
            STEP_DESCRIPTIONS[snapshot.state],
            msg("Variance along u₁, u₂, u₃: {variances}", variances=variances.tolist()),
        ]
        readouts = [
            (msg("Variance retained"), format_percent(snapshot.plot_data)),
            (msg("Projection error"), format_number(variances[2:].sum())),
        ]
        return Caption(drawings.PCA_FORMULA, lines, readouts, NEXT_STEP_LABELS[snapshot.state])


def _create_camera(problem: PCAProblem, settings: PCAPlaneSettings) -> Camera:
    """Return a camera with one scale for all three axes, whose box is no taller than the data needs."""
    extents = np.quantile(np.abs(problem.X), EXTENT_QUANTILE, axis=0)
    half_width = float(extents.max()) or 1.0
    relative_height = float(np.clip(extents[2] / half_width, MIN_BOX_HEIGHT, 1))
    half_height = relative_height * half_width
    bounds = ((-half_width, half_width), (-half_width, half_width), (-half_height, half_height))
    azimuth, elevation = settings.camera
    return Camera(azimuth, elevation, bounds, relative_height)


def _project_to_screen(camera: Camera, points: Array) -> tuple[Array, Array]:
    """Return screen x and y of `points` (..., 3)."""
    x, y, _ = camera.project(points[..., 0], points[..., 1], points[..., 2])
    return x, y


def _get_step_progress(snapshot: PCAPlaneSnapshot, step: int) -> float:
    """Return 0 before `step`, 1 from `step` on, and a value between them during the transition into it."""
    position = snapshot.interpolate_value(snapshot.state - 1.0, float(snapshot.state))
    return min(max(position - (step - 1), 0.0), 1.0)


def _make_box_marks(problem: PCAProblem, camera: Camera) -> list[Mark]:
    """Return the edges of the camera's box, and each feature's name at the middle of an edge along it."""
    corners = np.array(list(product(*camera.bounds)))
    # An edge joins two corners that differ in one coordinate.
    edges = [(a, b) for a, b in product(corners, corners) if (a != b).sum() == 1 and a.sum() < b.sum()]
    x, y = _project_to_screen(camera, np.array(edges))
    label_x, label_y = _project_to_screen(camera, corners[-1] * (np.eye(3) - 1))
    return [
        LineSegments(x[:, 0], y[:, 0], x[:, 1], y[:, 1], "faint"),
        *(Label(problem.dataset.get_axis_label(j), label_x[j], label_y[j], "muted") for j in range(3)),
    ]


def _make_plane_marks(snapshot: PCAPlaneSnapshot, camera: Camera) -> list[Mark]:
    """Return a rectangle in the plane of u₁ and u₂, which widens along u₂ as that component appears."""
    progress = _get_step_progress(snapshot, SECOND_COMPONENT_STEP)
    if not progress:
        return []
    extents = np.quantile(np.abs(snapshot.problem.map_points), EXTENT_QUANTILE, axis=0)
    outline = SQUARE_OUTLINE * [1, progress] * extents
    x, y = _project_to_screen(camera, outline @ snapshot.problem.components.U[:2])
    return [Area(x, y, "model", opacity=0.13), Curve(x, y, width=1.2)]


def _make_example_marks(snapshot: PCAPlaneSnapshot, camera: Camera) -> list[Mark]:
    """Return a sample of the examples, and the segments to their projections once the plane is shown."""
    problem = snapshot.problem
    X = problem.X[:: 1 + len(problem.X) // MAX_POINT_COUNT]
    X_approx = problem.components.reconstruct(X, 2)
    marks: list[Mark] = []
    if snapshot.state >= SECOND_COMPONENT_STEP:
        x0, y0 = _project_to_screen(camera, X)
        x1, y1 = _project_to_screen(camera, X_approx)
        marks.append(LineSegments(x0, y0, x1, y1, "model", width=1.2, opacity=0.55))
    x, y = _project_to_screen(camera, X + _get_step_progress(snapshot, PROJECTION_STEP) * (X_approx - X))
    return [*marks, Points(x, y, 0, size=get_marker_size(len(X)))]


def _make_component_marks(snapshot: PCAPlaneSnapshot, camera: Camera) -> list[Mark]:
    """Return arrows along u₁ and u₂. Each grows from the origin during the transition into its step."""
    _, half_width = camera.bounds[0]
    steps_by_name = {"u₁": FIRST_COMPONENT_STEP, "u₂": SECOND_COMPONENT_STEP}
    marks: list[Mark] = []
    for (name, step), u in zip(steps_by_name.items(), snapshot.problem.components.U[:2], strict=True):
        if progress := _get_step_progress(snapshot, step):
            x, y = map(float, _project_to_screen(camera, ARROW_LENGTH * half_width * progress * u))
            marks += [Arrow((0, 0), (x, y), "ink"), Label(name, x, y, anchor=(-0.2, 1), bold=True, size=15)]
    return marks
