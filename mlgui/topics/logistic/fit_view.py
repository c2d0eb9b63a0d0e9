"""Logistic regression: the decision regions, J against the iteration, the sigmoid and one example's cost."""

from collections.abc import Iterator

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg, tr
from mlgui.contract.shared_settings import SOLVER_LABELS
from mlgui.engine import one_vs_all
from mlgui.engine.logistic_regression import compute_example_cost, sigmoid
from mlgui.engine.optimisation.objective import Iterate
from mlgui.plots.marks import Curve, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.logistic.fit import LogisticPlotData
from mlgui.topics.logistic.problem import LogisticProblem
from mlgui.topics.logistic.settings import DEFAULT_THRESHOLD, LogisticSettings
from mlgui.views.dataset_scatter import (
    get_data_hint,
    make_data_drawing,
    make_examples_layer,
    make_examples_legend,
)
from mlgui.views.decision_boundaries import make_contour_curve, make_pinned_boundaries, make_region_heat_map
from mlgui.views.formatting import format_percent, truncate_values
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.loss_curve import make_points_on_curve
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.theme import ColourRole

COST_FORMULA = (
    r"J(\theta) = -\frac{1}{m} \sum_{i=1}^{m} [y \log h + (1 - y) \log(1 - h)]"
    r" + \frac{\lambda}{2m} \sum_{j=1}^{n} \theta_j^2"
)
MAX_ABS_SCORE = 6.0
Z = np.linspace(-MAX_ABS_SCORE, MAX_ABS_SCORE, 61)
Z_AXIS = Axis("z = θᵀx", (-MAX_ABS_SCORE - 0.4, MAX_ABS_SCORE + 0.4))
MARKER_OFFSET = 0.035  # the classes are drawn on either side of the sigmoid, so that neither hides the other
MAX_HOVER_CLASS_COUNT = 4

type LogisticSnapshot = Snapshot[LogisticSettings, LogisticProblem, Iterate, LogisticPlotData]


class LogisticView(SceneView[LogisticSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = self.data_plot = Plot(msg("Decision boundary"))
        self.cost_plot = Plot(msg("Cost against iteration"))
        self.sigmoid_plot = Plot(msg("Sigmoid"))
        self.example_cost_plot = Plot(msg("Cost of one example"))
        self.side_plots = [self.cost_plot]
        self.lower_plots = [self.sigmoid_plot, self.example_cost_plot]
        self.add_switch(self.cost_plot, LogisticSettings.cost_axis)

    def draw_snapshot(self, snapshot: LogisticSnapshot) -> Caption:
        self._draw_regions(snapshot)
        solver_label = SOLVER_LABELS[snapshot.final_settings.solver]
        is_log = snapshot.settings.cost_axis == "log"
        self.cost_plot.draw(make_history_drawing(snapshot, "cost", solver_label, "J(θ)", is_log))
        self._draw_score_curves(snapshot)
        accuracies = snapshot.plot_data.accuracies
        readouts = [
            (msg("Cost J"), format_number(snapshot.state.cost, 4)),
            (msg("Training accuracy"), format_percent(accuracies.train)),
            (msg("Held-out accuracy"), format_percent(accuracies.test)),
        ]
        return Caption(COST_FORMULA, list(_describe_model(snapshot)), readouts)

    def _draw_regions(self, snapshot: LogisticSnapshot) -> None:
        problem = snapshot.problem
        dataset = snapshot.dataset
        regions = snapshot.plot_data.regions
        plane = regions.plane
        classifier_index = snapshot.plot_data.classifier_index
        classes = one_vs_all.get_positive_classes(problem.labels)

        def describe_probabilities(u: float, v: float) -> str:
            example = plane.make_examples(dataset, u, v)
            h = sigmoid(problem.compute_scores(snapshot.state.theta, example[None]))[:, 0]
            indices = (
                np.argsort(-h)[:MAX_HOVER_CLASS_COUNT] if classifier_index is None else [classifier_index]
            )
            return "\n".join(f"P({dataset.get_class_label(classes[k])} | x) = {h[k]:.3f}" for k in indices)

        pin_marks, pin_legend = make_pinned_boundaries(snapshot, plane, lambda plot_data: plot_data.regions)
        marks = [
            make_region_heat_map(dataset, regions, np.tanh(regions.confidence / 2)),  # tanh(z / 2) = 2h − 1
            make_examples_layer(dataset, plane),
            *pin_marks,
            make_contour_curve(regions.boundary, width=2.5),
        ]
        drawing = make_data_drawing(
            dataset, marks, self.callbacks.point_editor, plane, get_hover_text=describe_probabilities
        )
        self.main_plot.draw(drawing, make_examples_legend(dataset) + pin_legend, get_data_hint(snapshot))

    def _draw_score_curves(self, snapshot: LogisticSnapshot) -> None:
        """Draw h and the cost against z for one classifier, with the training examples on the curves."""
        problem = snapshot.problem
        k = snapshot.plot_data.classifier_index or 0
        scores = snapshot.plot_data.training_scores[k]
        is_positive = problem.Y[k] == 1
        positive_class = int(one_vs_all.get_positive_classes(problem.labels)[k])
        negative_colour: ColourRole = int(problem.labels[0]) if problem.is_binary else "ghost"
        colours = (negative_colour, positive_class)

        sigmoid_marks = [
            Rule(y=snapshot.settings.threshold if problem.is_binary else DEFAULT_THRESHOLD),
            Curve(Z, sigmoid(Z), "ink", width=2, name="g(z)"),
            *make_points_on_curve(scores, is_positive, _compute_offset_sigmoid, colours, MAX_ABS_SCORE),
        ]
        h_axis = Axis("h = g(z)", (-0.1, 1.1), ticks={0: "0", 0.5: "0.5", 1: "1"})
        hint = "" if problem.is_binary else snapshot.dataset.get_class_label(positive_class)
        self.sigmoid_plot.draw(Drawing(sigmoid_marks, Z_AXIS, h_axis), hint=hint)

        reversed_z = Z[::-1]  # a curve's label is at its last point
        cost_marks = [
            Curve(Z, compute_example_cost(Z, 0), negative_colour, width=2, name="y = 0", label="−log(1 − h)"),
            Curve(
                reversed_z,
                compute_example_cost(reversed_z, 1),
                positive_class,
                width=2,
                name="y = 1",
                label="−log h",
            ),
            *make_points_on_curve(scores, is_positive, compute_example_cost, colours, MAX_ABS_SCORE),
        ]
        self.example_cost_plot.draw(Drawing(cost_marks, Z_AXIS, Axis(msg("Cost"), (-0.4, 7.5))))


def _compute_offset_sigmoid(z: Array, is_positive: bool) -> Array:
    return sigmoid(z) + (MARKER_OFFSET if is_positive else -MARKER_OFFSET)


def _describe_model(snapshot: LogisticSnapshot) -> Iterator[Text]:
    """Yield the two parts of J, then one classifier's θ, scaled and in the data's units."""
    problem = snapshot.problem
    lam = snapshot.settings.lam
    theta_rows = problem.reshape_theta(snapshot.state.theta)
    penalty = lam / (2 * len(problem.X)) * float((theta_rows[:, 1:] ** 2).sum())
    yield msg(
        "J = {fit} + {penalty} of penalty, with {terms} terms and λ = {lam}",
        fit=snapshot.state.cost - penalty,
        penalty=penalty,
        terms=problem.term_count,
        lam=lam,
    )
    k = snapshot.plot_data.classifier_index or 0
    theta = theta_rows[k]
    if not problem.is_binary:
        name = snapshot.dataset.get_class_label(problem.labels[k])
        yield tr(
            "J is summed over {count} classifiers. For {name}:", count=problem.classifier_count, name=name
        )
    if snapshot.settings.scaling != "none":
        yield msg("Scaled θ: {theta}", theta=truncate_values(theta, 4))
    yield msg("θ in the data's units: {theta}", theta=truncate_values(problem.scaler.to_data_units(theta), 4))
