"""The rows on the first two principal components, with each feature's loading on them."""

import numpy as np

from mlgui.base.messages import format_number, format_subscript, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.bars import truncate_text
from mlgui.plots.marks import Arrow, Label, Mark, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.pca import drawings
from mlgui.topics.pca.map import PCAMapSettings
from mlgui.topics.pca.problem import PCAProblem
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView

MAP_TITLES = (msg("Map"), msg("Loadings"), msg("Variance retained"))  # in the order of `SceneView.plots`
MAP_HINT = msg("hover for names and values")
MAX_ARROW_COUNT = 8
MAX_TERM_COUNT = 3  # in the equation of a component
MIN_LOADING_RANGE = (-0.2, 0.2)  # that each axis of the loadings plot covers


class PCAMapView[SettingsT: PCAMapSettings](SceneView[Snapshot[SettingsT, PCAProblem, int, float]]):
    def create_plots(self) -> None:
        main_title, side_title, lower_title = MAP_TITLES
        self.main_plot = Plot(main_title, MAP_HINT)
        self.side_plots = [Plot(side_title)]
        self.lower_plots = [Plot(lower_title)]

    def draw_snapshot(self, snapshot: Snapshot[SettingsT, PCAProblem, int, float]) -> Caption:
        problem = snapshot.problem
        self.main_plot.draw(*drawings.make_map_drawing(problem, snapshot.settings))
        self.side_plots[0].draw(_make_loadings_drawing(problem))
        self.lower_plots[0].draw(drawings.make_variance_retained_drawing(snapshot, snapshot.settings.k))
        lines = [_format_component(problem, index) for index in range(min(2, len(problem.components.U)))]
        readouts = [
            (msg("Variance retained"), format_percent(snapshot.plot_data)),
            (msg("k for 99%"), str(problem.k_for_99_percent)),
        ]
        return Caption(drawings.PCA_FORMULA, lines, readouts)


def _make_loadings_drawing(problem: PCAProblem) -> Drawing:
    """Return an arrow to (u₁ⱼ, u₂ⱼ) for each of the features j with the longest arrows."""
    # The row of zeros is u₂ if there is only one component.
    u1, u2 = np.vstack([problem.components.U[:2], np.zeros(problem.X.shape[1])])[:2]
    marks: list[Mark] = [Rule(x=0, colour="faint"), Rule(y=0, colour="faint")]
    for j in np.argsort(-np.hypot(u1, u2))[:MAX_ARROW_COUNT]:
        feature_name = truncate_text(problem.dataset.get_axis_label(j))
        anchor = (0.5, 1.1) if u2[j] >= 0 else (0.5, -0.1)
        marks += [Arrow((0, 0), (u1[j], u2[j]), "accent"), Label(feature_name, u1[j], u2[j], anchor=anchor)]
    x_axis = Axis("u₁", compute_padded_span(np.append(u1, MIN_LOADING_RANGE), 0.3))
    y_axis = Axis("u₂", compute_padded_span(np.append(u2, MIN_LOADING_RANGE), 0.3))
    return Drawing(marks, x_axis, y_axis)


def _format_component(problem: PCAProblem, index: int) -> str:
    """Return the largest terms of component `index`, as in "z₁ = 0.71 height − 0.71 weight"."""
    u = problem.components.U[index]
    terms = [
        f"{'−' if u[j] < 0 else '+'} {format_number(abs(u[j]), 2)} {problem.dataset.get_axis_label(j)}"
        for j in np.abs(u).argsort()[::-1][:MAX_TERM_COUNT]
    ]
    if len(u) > MAX_TERM_COUNT:
        terms.append("…")
    return f"z{format_subscript(index + 1)} = {' '.join(terms).removeprefix('+ ')}"
