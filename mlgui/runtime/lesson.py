"""Lessons: sequences of preset experiments with text, prediction questions, goals and claims."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from mlgui.base.messages import InputError, get_language, msg
from mlgui.contract.settings import SettingValues
from mlgui.runtime.experiment import Experiment

MAX_STEP_COUNT = 200
SAME_VALUE_TOLERANCE = 0.05  # relative
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
    "has": operator.contains,
}
LocalisedText = Mapping[str, str]  # by language
Condition = tuple[str, str, Any]  # such as ("cost", "<", 0.5)


def localise_text(text: LocalisedText, language_name: str | None = None) -> str:
    """Return the text in `language_name` or the current language, or else in the first that has one."""
    return text.get(language_name or get_language()) or next(filter(None, text.values()), "")


def get_report_value(report: Mapping[str, Any], name: str) -> Any:
    """Return the value `name` in `report`: a result, `status`, `iterations`, `findings` or `settings.NAME`.

    A dot selects a key or an index, as in `theta.0`. `findings` is the list of finding codes.
    """
    value: Any = {
        **report,
        **report["results"],
        "findings": [finding["code"] for finding in report["findings"]],
    }
    for key in name.split("."):
        value = value[int(key) if isinstance(value, list) else key]
    return value


def evaluate_conditions(conditions: tuple[Condition, ...], report: Mapping[str, Any]) -> bool:
    """Return whether `report` meets all `conditions`."""
    try:
        return all(
            OPERATORS[operator_name](get_report_value(report, name), value)
            for name, operator_name, value in conditions
        )
    except KeyError, IndexError, TypeError, ValueError:  # the value is None, or this run has no such result
        return False


class Question(NamedTuple):
    """Asks the student to predict how a report value responds to a change of settings."""

    prompt: LocalisedText
    change: SettingValues
    report_key: str  # the name of the value, for `get_report_value`
    expected_direction: str = (
        ""  # "up", "same" or "down": the answer that the tests check for a built-in lesson
    )

    def compare_reports(
        self, before: Mapping[str, Any], after: Mapping[str, Any]
    ) -> tuple[str, float, float]:
        """Return "up", "same" or "down", and the value in the reports `before` and `after` the change."""
        old_value = self._get_number(before)
        new_value = self._get_number(after)
        tolerance = SAME_VALUE_TOLERANCE * min(abs(old_value), abs(new_value))
        if old_value == new_value or abs(new_value - old_value) < tolerance:
            return "same", old_value, new_value
        return "up" if new_value > old_value else "down", old_value, new_value

    def _get_number(self, report: Mapping[str, Any]) -> float:
        """A report holds None for a value that is not finite, which counts as infinity."""
        try:
            value = get_report_value(report, self.report_key)
            return math.inf if value is None else float(value)
        except KeyError, IndexError, TypeError, ValueError:
            raise InputError(msg("This run has no number called “{name}”.", name=self.report_key)) from None


class LessonStep(NamedTuple):
    experiment: Experiment
    text: LocalisedText
    cursor: int | None = None  # the step of the run to show
    controls: tuple[str, ...] = ()  # the settings to show; empty for all
    highlight: str = ""  # the setting to highlight
    claim: tuple[Condition, ...] = ()  # what `text` states about the run; the tests check it
    question: Question | None = None
    goal: tuple[Condition, ...] = ()  # if not empty, the step is a challenge to meet these conditions
    solution: SettingValues | None = None  # a change of settings that meets `goal`


class Lesson(NamedTuple):
    id: str  # the key of its progress in the preferences; empty for a draft
    title: LocalisedText
    steps: tuple[LessonStep, ...]
