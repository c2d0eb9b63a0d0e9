"""A Gaussian's contours, with handles for μ and for the principal axes of Σ, and its surface."""

from functools import partial

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.grid import UNIT_CIRCLE, Grid
from mlgui.base.messages import Text, format_number, msg
from mlgui.plots.marks import Curve, Handle, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.surface import make_surface_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.anomaly.drawings import DENSITY_FORMULAS
from mlgui.topics.anomaly.gaussian import BivariateGaussian, GaussianSettings
from mlgui.views.decision_boundaries import make_contour_curve
from mlgui.views.scene_view import Caption, SceneView

SPAN = (-4.0, 4.0)
HEAT_MAP_GRID = Grid.from_ranges((-9, 9), (-9, 9), 120)  # wider than `SPAN`, which equal aspect extends
SURFACE_GRID = Grid.from_ranges(SPAN, SPAN, 31)
SAMPLE_COUNT = 200
CONTOUR_RADII = (1, 2, 3)  # in standard deviations
HANDLE_RADIUS = 2  # in standard deviations
AXIS_OFFSET = 1e-6  # keeps an axis nonzero when its handle is dragged onto μ

type GaussianSnapshot = Snapshot[GaussianSettings, None, BivariateGaussian]


class GaussianView(SceneView[GaussianSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Contours and samples"), msg("drag μ, or an axis of Σ"))
        self.surface_plot = Plot(msg("The density p(x)"), msg("drag to turn"))
        self.side_plots = [self.surface_plot]

    def draw_snapshot(self, snapshot: GaussianSnapshot) -> Caption:
        self.main_plot.draw(self._make_contour_drawing(snapshot))
        self.surface_plot.draw(self._make_surface_drawing(snapshot))
        return _make_caption(snapshot.state)

    def _make_contour_drawing(self, snapshot: GaussianSnapshot) -> Drawing:
        gaussian = snapshot.state
        mu = gaussian.density.mu
        standard_samples = np.random.default_rng(snapshot.settings.seed).standard_normal((SAMPLE_COUNT, 2))
        samples = mu + standard_samples @ np.linalg.cholesky(gaussian.covariance).T
        opacity = 0.4 * np.sqrt(_compute_density(gaussian, HEAT_MAP_GRID) / gaussian.peak_density)
        marks: list[Mark] = [
            HeatMap(HEAT_MAP_GRID, opacity, ["accent"]),
            Points(samples[:, 0], samples[:, 1], 0, size=6),
        ]
        for radius in CONTOUR_RADII:
            marks.append(make_contour_curve(_compute_ellipse(gaussian, radius), "accent", width=1.5))
        for pin in snapshot.pins:
            ellipse = _compute_ellipse(pin.snapshot.state, HANDLE_RADIUS)
            marks.append(make_contour_curve(ellipse, pin.colour, label=pin.label))
        for axis_index, (x, y) in enumerate(mu + HANDLE_RADIUS * _compute_semi_axes(gaussian)):
            marks += [
                Curve([mu[0], x], [mu[1], y], width=2),
                Handle(x, y, partial(self._drag_axis, gaussian, axis_index), "Σ"),
            ]
        marks += [
            Handle(mu[0], mu[1], self._drag_mean, "μ", "ink"),
            Label("μ", mu[0], mu[1], anchor=(0.5, -0.5), bold=True, size=15),
        ]
        return Drawing(marks, Axis("x₁", SPAN), Axis("x₂", SPAN), aspect_ratio=1)

    def _make_surface_drawing(self, snapshot: GaussianSnapshot) -> Drawing:
        peak_density = snapshot.state.peak_density
        azimuth, elevation = snapshot.settings.camera

        def get_facet_colour(p: float) -> tuple[str, float]:
            return "accent", 0.1 + 0.7 * min(1, p / peak_density) ** 0.5

        return make_surface_drawing(
            cache_key=snapshot.run_id,
            grid=SURFACE_GRID,
            z=_compute_density(snapshot.state, SURFACE_GRID),
            colour_map=get_facet_colour,
            axis_labels=("x₁", "x₂", "p"),
            angles=(azimuth, elevation),
            on_drag=self.callbacks.drag_settings,
            make_overlay=lambda _: [],
            min_z_limit=0.25,
        )

    def _drag_mean(self, x: float, y: float) -> None:
        self.callbacks.drag_settings({"mu": (round(x, 2), round(y, 2))})

    def _drag_axis(self, gaussian: BivariateGaussian, axis_index: int, x: float, y: float) -> None:
        """Move the handle of one axis to (x, y). The other axis keeps its length, and stays orthogonal."""
        axis = (np.array([x, y]) - gaussian.density.mu) / HANDLE_RADIUS + AXIS_OFFSET
        other_length = np.linalg.norm(_compute_semi_axes(gaussian)[1 - axis_index])
        other_axis = np.array([-axis[1], axis[0]]) / np.linalg.norm(axis) * other_length
        covariance = np.outer(axis, axis) + np.outer(other_axis, other_axis)
        sigma = np.sqrt(covariance.diagonal())
        sigma1, sigma2 = sigma.clip(*GaussianSettings.sigma1.slider_range).round(2)
        correlation = np.clip(covariance[0, 1] / sigma.prod(), *GaussianSettings.correlation.slider_range)
        self.callbacks.drag_settings(
            {"sigma1": sigma1, "sigma2": sigma2, "correlation": correlation.round(2)}
        )


def _compute_density(gaussian: BivariateGaussian, grid: Grid) -> Array:
    """Return p (len(grid.v), len(grid.u))."""
    return np.asarray(np.exp(gaussian.density.compute_log_p(grid.points)).reshape(len(grid.v), -1))


def _compute_semi_axes(gaussian: BivariateGaussian) -> Array:
    """Return the semi-axes of the 1σ ellipse as rows (2, 2), minor first, each with x₁ + x₂ ≥ 0."""
    variances, eigenvectors = np.linalg.eigh(gaussian.covariance)
    signs = np.where(eigenvectors.sum(axis=0) < 0, -1, 1)
    return np.asarray((eigenvectors * np.sqrt(variances) * signs).T)


def _compute_ellipse(gaussian: BivariateGaussian, radius: float) -> Array:
    """Return points (k, 2) at the Mahalanobis distance `radius` from μ."""
    return np.asarray(gaussian.density.mu + radius * UNIT_CIRCLE @ _compute_semi_axes(gaussian))


def _make_caption(gaussian: BivariateGaussian) -> Caption:
    mu = gaussian.density.mu
    covariance_text = "; ".join(", ".join(map(format_number, row)) for row in gaussian.covariance)
    lines: list[Text] = [
        f"μ = [{format_number(mu[0])}, {format_number(mu[1])}]",
        f"Σ = [{covariance_text}]",
        msg("The volume is always 1, so a narrower bell is taller. Entries off the diagonal tilt it."),
    ]
    readouts: list[tuple[Text, str]] = [
        ("|Σ|", format_number(np.linalg.det(gaussian.covariance))),
        (msg("Peak p(μ)"), format_number(gaussian.peak_density)),
    ]
    return Caption(DENSITY_FORMULAS["multivariate"], lines, readouts)
