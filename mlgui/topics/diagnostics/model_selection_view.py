"""The error that each selection method reports, beside the error on fresh data."""

from mlgui.base.grid import round_up
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.table import TEST, VALIDATION
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Curve, Label, Mark, Points, Rule
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.diagnostics.model_selection import (
    FRESH_SIZE,
    ModelSelectionSettings,
    ModelSelectionState,
    SelectionErrors,
    SelectionTrial,
    compute_selection_errors,
)
from mlgui.views import model_curves
from mlgui.views.scene_view import Caption, SceneView

type ModelSelectionSnapshot = Snapshot[ModelSelectionSettings, None, ModelSelectionState]

FORMULA = r"E[\min_d J_{test}(\theta^{(d)})] \leq \min_d E[J_{test}(\theta^{(d)})]"
METHOD_LABELS = {TEST: msg("Chosen on the test set"), VALIDATION: msg("Chosen on validation")}  # by split
REPORTED_ENTRY = LegendEntry(msg("reported: on the test set"), "accent", "s")
FRESH_ENTRY = LegendEntry(msg("true: on fresh data"), "model", "s")
BAR_WIDTH = 0.35  # the methods are 1 apart
BAR_SPACING = 0.02
MAX_FAIR_OPTIMISM = 0.1  # how far a reported error may be below the fresh error, as a fraction of the latter


class ModelSelectionView(SceneView[ModelSelectionSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Reported error against true error"))
        self.trial_plot = Plot(msg("The latest trial"))
        self.side_plots = [self.trial_plot]

    def draw_snapshot(self, snapshot: ModelSelectionSnapshot) -> Caption:
        trials = snapshot.state
        method_errors = [compute_selection_errors(trials, split) for split in METHOD_LABELS]
        y_max = round_up(1.25 * max(map(max, method_errors)))
        marks: list[Mark] = []
        for x, errors in enumerate(method_errors):
            marks += _make_method_marks(errors, x, y_max)
        for pin in snapshot.pins:
            reported = compute_selection_errors(pin.snapshot.state, TEST).reported
            marks.append(Rule(y=reported, colour=pin.colour, label=pin.label))
        x_axis = Axis("", (-0.55, 1.55), ticks=dict(enumerate(METHOD_LABELS.values())))
        self.main_plot.draw(
            Drawing(marks, x_axis, Axis(msg("Error J"), (0, y_max), sticky=True)),
            [REPORTED_ENTRY, FRESH_ENTRY],
            msg("mean of {count} trials", count=len(trials)),
        )
        self.trial_plot.draw(_make_trial_drawing(trials[-1], max_error=4 * y_max))
        lines: list[Text] = [
            msg(
                "The lowest of many test errors is partly luck, and luck does not come back with {count} "
                "fresh examples.",
                count=FRESH_SIZE,
            ),
            msg("So choose on the validation set, and look at the test set once."),
        ]
        return Caption(FORMULA, lines, [(msg("Trials"), str(len(trials)))])


def _make_method_marks(errors: SelectionErrors, x: float, y_max: float) -> list[Mark]:
    """Return a pair of bars centred on `x`, with a label that compares them."""
    marks: list[Mark] = []
    bars = (
        (x - BAR_SPACING / 2 - BAR_WIDTH, errors.reported, REPORTED_ENTRY.colour),
        (x + BAR_SPACING / 2, errors.fresh, FRESH_ENTRY.colour),
    )
    for left, error, colour in bars:
        centre = left + BAR_WIDTH / 2
        marks.append(Box((left, left + BAR_WIDTH), (0, error), colour))
        marks.append(Label(format_number(error), centre, error, colour, (0.5, 1.1), bold=True, size=16))
    optimism = 1 - errors.reported / (errors.fresh or 1)
    is_optimistic = optimism > MAX_FAIR_OPTIMISM
    text = msg("{share:.0%} too good", share=optimism) if is_optimistic else msg("about right")
    marks.append(Label(text, x, 0.96 * y_max, "bad" if is_optimistic else "good", bold=True, size=18))
    return marks


def _make_trial_drawing(trial: SelectionTrial, max_error: float) -> Drawing:
    """Return the test and fresh errors against the degree, marking the degree that the test set selects."""
    degrees = range(1, len(trial.test_errors) + 1)
    selected = int(trial.test_errors.argmin())
    selected_errors = [trial.test_errors[selected], trial.fresh_errors[selected]]
    marks = [
        Curve(degrees, trial.test_errors, REPORTED_ENTRY.colour, name=REPORTED_ENTRY.text),
        Curve(degrees, trial.fresh_errors, FRESH_ENTRY.colour, name=FRESH_ENTRY.text),
        Points([degrees[selected]] * 2, selected_errors, "ink", size=15, fill="ring"),
        Rule(x=degrees[selected], label=msg("best on the test set")),
    ]
    x_axis = Axis(msg("Polynomial degree"), (0.5, len(degrees) + 0.5), integer_ticks=True)
    y_axis = model_curves.make_error_axis([trial.test_errors, trial.fresh_errors], max_error)
    return Drawing(marks, x_axis, y_axis)
