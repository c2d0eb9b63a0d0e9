"""The cost surface of linear regression, as contours or in 3-D, with paths of θ on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, format_subscript, msg
from mlgui.models.cost_surface import QuadraticSurface
from mlgui.models.least_squares import LeastSquaresProblem
from mlgui.plots.marks import CachedLayer, Curve, Handle, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.surface import Camera, make_surface_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.topics.descent.hypothesis_drawings import LineFitSnapshot
from mlgui.topics.descent.settings import LineFitSettings
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.scene_view import ViewCallbacks
from mlgui.widgets.theme import ColourRole

MAX_MARKER_COUNT = 300  # on each path

type Projection = Callable[[Array, Array], tuple[Array, Array]]  # parameters (u, v) → plot coordinates


@dataclass(frozen=True, eq=False)
class ParameterPath:
    """Successive values of the two plotted θⱼ."""

    points: Array  # (k, 2)
    colour: ColourRole
    name: Text
    width: float = 2.0

    def describe_point(self, index: int) -> str:
        return f"{self.name}\nθ = {', '.join(format_number(theta, 4) for theta in self.points[index])}"


def draw_cost_surface[SettingsT: LineFitSettings](
    plot: Plot,
    snapshot: LineFitSnapshot[SettingsT],
    callbacks: ViewCallbacks,
    paths: Sequence[ParameterPath],
    handle: Handle,
    hint: Text,
    show_optimum: bool = True,
) -> None:
    """Draw J with `paths` on it. The last point of the last path is the current θ.

    `handle` and its `hint` appear only on the contour plot.
    """
    problem = snapshot.problem
    surface = snapshot.plot_data
    u_name, v_name = (_format_parameter_name(problem, index) for index in problem.plotted_parameters)

    def make_overlay(project: Projection) -> list[Mark]:
        marks = [mark for path in paths for mark in _make_path_marks(path, surface, project)]
        if show_optimum:
            optimum = ParameterPath(problem.cost_slice.optimum[None], "ink", msg("Normal equation"))
            x, y = project(*optimum.points.T)
            marks.append(Points(x, y, "ink", shape="star", size=15, describe=optimum.describe_point))
        x, y = project(*paths[-1].points[-1:].T)
        return [*marks, Points(x, y, size=13)]

    if snapshot.settings.surface == "3d":
        min_cost = surface.mesh_cost.min()
        cost_range = surface.mesh_cost.max() - min_cost or 1

        def get_facet_colour(cost: float) -> tuple[ColourRole, float]:
            return "accent", 0.62 - 0.55 * ((cost - min_cost) / cost_range) ** 0.5

        def make_3d_overlay(camera: Camera) -> list[Mark]:
            return make_overlay(lambda u, v: camera.project(u, v, problem.cost_slice(u, v))[:2])

        azimuth, elevation = snapshot.settings.camera
        drawing = make_surface_drawing(
            cache_key=surface,
            grid=surface.mesh,
            z=surface.mesh_cost,
            colour_map=get_facet_colour,
            axis_labels=(u_name, v_name, "J"),
            angles=(azimuth, elevation),
            on_drag=callbacks.drag_settings,
            make_overlay=make_3d_overlay,
        )
        plot.draw(drawing, hint=msg("drag to turn"))
        return

    x_axis, y_axis = (
        Axis(name if problem.scaling == "none" else msg("{theta} (scaled)", theta=name), span)
        for name, span in zip((u_name, v_name), surface.window, strict=True)
    )
    background = CachedLayer(surface, lambda: _make_contour_marks(surface))
    drawing = Drawing(
        [background, *make_overlay(lambda u, v: (u, v)), handle],
        x_axis,
        y_axis,
        aspect_ratio=1 if surface.has_equal_scales else 0,
        get_hover_text=lambda u, v: f"J = {format_number(problem.cost_slice(u, v), 4)}",
    )
    plot.draw(drawing, hint=hint if len(problem.feature_indices) == 1 else msg("a slice"))


def _format_parameter_name(problem: LeastSquaresProblem, index: int) -> str:
    """Return "θⱼ" for θ[`index`], where j also counts the features that were dropped."""
    j = problem.feature_indices[index - 1] + 1 if index else 0
    return f"θ{format_subscript(j)}"


def _make_contour_marks(surface: QuadraticSurface) -> list[Mark]:
    opacity = 0.36 * np.exp(-2.6 * surface.height)
    return [
        HeatMap(surface.grid, opacity, ["accent"]),
        make_contour_curve(surface.contours, "accent", width=1.2, opacity=0.5),
    ]


def _make_path_marks(path: ParameterPath, surface: QuadraticSurface, project: Projection) -> list[Mark]:
    """Return the line and markers of `path`.

    A path that has left the window is diverging, and only crosses it again, so that part is faint.
    """
    x, y = project(*path.points.T)
    low, high = np.transpose(surface.window)
    is_far_outside = (np.abs(path.points - (low + high) / 2) > high - low).any(axis=1)
    exit_index = int(is_far_outside.argmax())  # 0 if it starts outside or never leaves
    end = exit_index + 1 if exit_index else len(x)
    return [
        Curve(x[end - 1 :], y[end - 1 :], path.colour, width=1, opacity=0.4),
        Curve(x[:end], y[:end], path.colour, width=path.width),
        Points(x[:MAX_MARKER_COUNT], y[:MAX_MARKER_COUNT], path.colour, size=6, describe=path.describe_point),
    ]
