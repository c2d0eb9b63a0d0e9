"""An SVM's boundary, margins and support vectors, the kernel's shape, and the solver's progress."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.engine.kernels import compute_similarity
from mlgui.plots.marks import Curve, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.svm.fit import SvmFitPlotData, recommend_kernel
from mlgui.topics.svm.marks import (
    MARGIN_ENTRY,
    SUPPORT_VECTOR_ENTRY,
    make_decision_marks,
    make_support_vector_rings,
)
from mlgui.topics.svm.problem import DualStates, SvmProblem, get_max_violation
from mlgui.topics.svm.settings import SvmFitSettings
from mlgui.views.dataset_scatter import get_data_hint, make_data_drawing, make_examples_legend
from mlgui.views.decision_boundaries import make_pinned_boundaries
from mlgui.views.formatting import format_percent, truncate_values
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.scene_view import Caption, SceneView

OBJECTIVE_FORMULA = r"\min_\theta\ C \sum_{i} \max(0, 1 - y\, \theta^T f) + \frac{1}{2} {\|\theta\|}^2,\ \ "
KERNEL_FORMULAS = {
    "linear": "f = x",
    "gaussian": r"f_j = e^{-{\|x - l_j\|}^2 / 2\sigma^2}",
    "polynomial": r"f_j = (x^T l_j + c)^d",
}
MAX_SHOWN_THETA_COUNT = 4

type SvmFitSnapshot = Snapshot[SvmFitSettings, SvmProblem, DualStates, SvmFitPlotData]


class SvmFitView(SceneView[SvmFitSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Boundary and margins"))
        self.kernel_plot = Plot(msg("Kernel"))
        self.solver_plot = Plot(msg("Solver"))
        self.side_plots = [self.kernel_plot, self.solver_plot]

    def draw_snapshot(self, snapshot: SvmFitSnapshot) -> Caption:
        self._draw_boundary(snapshot)
        self.kernel_plot.draw(_make_kernel_drawing(snapshot))
        self.solver_plot.draw(
            make_history_drawing(
                snapshot, "objective", "", msg("Dual objective"), False, step_label=msg("Round")
            )
        )
        return _make_caption(snapshot)

    def _draw_boundary(self, snapshot: SvmFitSnapshot) -> None:
        problem = snapshot.problem
        dataset = snapshot.dataset
        duals = snapshot.state
        regions = snapshot.plot_data.regions
        classifier_index = snapshot.plot_data.classifier_index
        plane = regions.plane
        kernel = problem.make_kernel(snapshot.settings)

        def get_hover_text(u: float, v: float) -> str:
            scores = problem.compute_scores(kernel, duals, plane.make_examples(dataset, u, v)[None])[:, 0]
            k = int(scores.argmax()) if classifier_index is None else classifier_index
            prefix = f"{dataset.get_class_label(problem.labels[k])}: " if len(scores) > 1 else ""
            return f"{prefix}θᵀf = {format_number(scores[k])}"

        rings: list[Mark] = [make_support_vector_rings(problem, duals, plane, classifier_index)]
        last_pair = duals[classifier_index or 0].last_pair
        if last_pair and snapshot.step < snapshot.metrics.last_step:
            rows = problem.rows[list(last_pair)]
            x = dataset.get_axis_values(plane.x_index)[rows]
            y = dataset.get_axis_values(plane.y_index)[rows]
            rings.append(Points(x, y, "model", size=28, fill="ring", name=msg("just adjusted")))
        pin_marks, pin_entries = make_pinned_boundaries(snapshot, plane, lambda plot_data: plot_data.regions)
        marks = make_decision_marks(dataset, regions, rings) + pin_marks
        legend = [*make_examples_legend(dataset), SUPPORT_VECTOR_ENTRY]
        if classifier_index is not None:
            legend.append(MARGIN_ENTRY)
        drawing = make_data_drawing(
            dataset, marks, self.callbacks.point_editor, plane, get_hover_text=get_hover_text
        )
        self.main_plot.draw(drawing, legend + pin_entries, get_data_hint(snapshot))


def _make_kernel_drawing(snapshot: SvmFitSnapshot) -> Drawing:
    """Plot K(x, l) against a scalar x, with l = 0 for the Gaussian kernel and l = 1 for the others."""
    is_gaussian = snapshot.settings.kernel == "gaussian"
    max_x = float(f"{3 * snapshot.problem.length_scale:.1g}")
    # Cubing concentrates the samples near 0, where a Gaussian's peak may be narrow.
    x: Array = max_x * np.linspace(-1, 1, 81) ** (3 if is_gaussian else 1)
    landmarks = np.array([[0.0 if is_gaussian else 1.0]])

    def compute_curve(source: SvmFitSnapshot) -> Array:
        return compute_similarity(source.problem.make_kernel(source.settings), x[:, None], landmarks)[:, 0]

    marks = [
        Curve(x, compute_curve(pin.snapshot), pin.colour, width=2, name=pin.label)
        for pin in snapshot.pins
        if pin.snapshot.settings.kernel == snapshot.settings.kernel
    ]
    similarity = compute_curve(snapshot)
    marks.append(Curve(x, similarity, width=3, name="K"))
    x_axis = Axis("x − l" if is_gaussian else "xᵀl", (-max_x, max_x))
    y_axis = Axis(msg("Similarity"), (0, 1.08) if is_gaussian else compute_padded_span(similarity))
    return Drawing(marks, x_axis, y_axis)


def _make_caption(snapshot: SvmFitSnapshot) -> Caption:
    settings = snapshot.settings
    results = snapshot.plot_data.results
    lines: list[Text] = [
        msg(
            "C = {C}; dual objective {objective}, {violation} from optimal",
            C=settings.C,
            objective=format_number(results["dual_objective"], 5),
            violation=max(0.0, get_max_violation(snapshot.state)),
        )
    ]
    if settings.kernel == "linear":
        theta = snapshot.problem.compute_theta(snapshot.state)[snapshot.plot_data.classifier_index or 0]
        if settings.scaling != "none":
            scaled_theta = snapshot.problem.scaler.from_data_units(theta)
            lines.append(msg("Scaled θ: {theta}", theta=truncate_values(scaled_theta, MAX_SHOWN_THETA_COUNT)))
        lines.append(
            msg("θ in the data's units: {theta}", theta=truncate_values(theta, MAX_SHOWN_THETA_COUNT))
        )
    advice = recommend_kernel(len(snapshot.dataset.feature_names), len(snapshot.dataset.y_train))
    lines.append(msg("Rule of thumb: {advice}", advice=advice.reason))
    readouts = [
        (msg("Support vectors"), f"{results['support_vectors']:,}"),
        (msg("Training accuracy"), format_percent(results["train_accuracy"])),
        (msg("Held-out accuracy"), format_percent(results["test_accuracy"])),
    ]
    return Caption(OBJECTIVE_FORMULA + KERNEL_FORMULAS[settings.kernel], lines, readouts)
