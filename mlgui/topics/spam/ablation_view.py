"""The validation error after each option change, and against the vocabulary size. Errors are in percent."""

import math

from mlgui.base.grid import round_up
from mlgui.base.messages import Text, format_number, msg
from mlgui.contract.settings import SettingValues
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Curve, Points, Rule
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.spam.ablation import VOCABULARY_SIZES, AblationState, list_option_changes
from mlgui.topics.spam.corpus import Corpus
from mlgui.topics.spam.settings import SpamSettings
from mlgui.views.scene_view import Caption, SceneView

type AblationSnapshot = Snapshot[SpamSettings, Corpus, AblationState]

ERROR_RATE_FORMULA = r"E_{cv} = \frac{1}{m_{cv}} \sum_{i=1}^{m_{cv}} 1\{\hat{y}^{(i)} \neq y^{(i)}\}"
ERROR_LABELS = {
    TRAIN: msg("Training error, %"),
    VALIDATION: msg("Validation error, %"),
    TEST: msg("Test error, %"),
}
VOCABULARY_SPAN = (0.8 * VOCABULARY_SIZES[0], 1.2 * VOCABULARY_SIZES[-1])


class AblationView(SceneView[AblationSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("One change at a time"), msg("click a bar to keep its change"))
        self.vocabulary_plot = Plot(msg("Size of the vocabulary"))
        self.side_plots = [self.vocabulary_plot]

    def draw_snapshot(self, snapshot: AblationSnapshot) -> Caption:
        option_changes = list_option_changes(snapshot.problem, snapshot.settings)
        errors = [100 * error_rate for error_rate in snapshot.state]
        baseline_error = errors[0]
        m = snapshot.problem.evaluation_size
        standard_error = math.sqrt(baseline_error * (100 - baseline_error) / m)  # of a binomial proportion
        self._draw_option_chart(snapshot, option_changes, errors[: len(option_changes)], standard_error)
        self._draw_vocabulary_curve(snapshot, errors[len(option_changes) :], max(errors))
        explanation = msg(
            "With {count} messages, luck alone moves the error by about {luck:.2f} points. "
            "Grey bars are within that.",
            count=m,
            luck=standard_error,
        )
        error_count = round(baseline_error * m / 100)
        return Caption(ERROR_RATE_FORMULA, [explanation], [(msg("Mistakes"), format_number(error_count))])

    def _draw_option_chart(
        self,
        snapshot: AblationSnapshot,
        option_changes: list[SettingValues],
        errors: list[float],
        standard_error: float,
    ) -> None:
        """Draw a row for each of `option_changes`. Those beyond the end of `errors` have no bar yet."""

        def apply_clicked_change(pointer: Pointer) -> None:
            index = min(max(round(-pointer.point[1]), 0), len(option_changes) - 1)
            self.callbacks.change_settings(option_changes[index])

        baseline_error = errors[0]
        bars = []
        for index, changes in enumerate(option_changes):
            error = errors[index] if index < len(errors) else math.nan
            name: Text
            if changes:
                ((key, value),) = changes.items()
                name = snapshot.describe_setting(key, value)
                colour = _get_difference_colour(error - baseline_error, standard_error)
            else:
                name = msg("As it is")
                colour = "accent"
            bars.append(Bar(name, error, colour, msg("{error:.2f}%", error=error)))
        rules = [Rule(x=baseline_error)]
        for pin in snapshot.pins:
            rules.append(Rule(x=100 * pin.snapshot.state[0], colour=pin.colour, label=pin.label))
        label = ERROR_LABELS[snapshot.problem.evaluation_split]
        axis = Axis(label, (0, round_up(1.3 * max(errors))), sticky=True)
        self.main_plot.draw(make_bar_chart(bars, axis, rules, on_press=apply_clicked_change))

    def _draw_vocabulary_curve(
        self, snapshot: AblationSnapshot, errors: list[float], max_error: float
    ) -> None:
        if not snapshot.problem.has_text:
            self.vocabulary_plot.draw(make_placeholder_drawing(msg("The file's words are fixed.")))
            return
        label = ERROR_LABELS[snapshot.problem.evaluation_split]
        sizes = VOCABULARY_SIZES[: len(errors)]
        marks = [
            Rule(x=snapshot.settings.vocabulary_size),
            Curve(sizes, errors, name=label),
            Points(sizes, errors),
        ]
        x_axis = Axis(msg("Words n"), VOCABULARY_SPAN, log=True)
        y_axis = Axis(label, (0, round_up(1.1 * max_error)), sticky=True)
        self.vocabulary_plot.draw(Drawing(marks, x_axis, y_axis))


def _get_difference_colour(difference: float, standard_error: float) -> str:
    if abs(difference) <= standard_error:
        return "ghost"
    return "good" if difference < 0 else "bad"
