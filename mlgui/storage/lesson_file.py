"""The `.mllesson` file, and the built-in lessons."""

import hashlib
import math
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from mlgui.base.messages import LANGUAGES, InputError, msg
from mlgui.base.resources import get_resource_path
from mlgui.contract.finding import FindingCode
from mlgui.contract.scene import AnyScene, SceneResolver
from mlgui.contract.settings import ChoiceSetting
from mlgui.contract.termination import RunStatus
from mlgui.runtime.lesson import (
    MAX_STEP_COUNT,
    OPERATORS,
    Condition,
    Lesson,
    LessonStep,
    LocalisedText,
    Question,
)
from mlgui.runtime.report import REPORT_KEYS
from mlgui.storage.document import name_file_in_errors, read_document, write_document
from mlgui.storage.schema import ExperimentDocument, decode_experiment, decode_settings, encode_experiment
from mlgui.storage.table_store import TableStore
from mlgui.storage.validation import NonNegativeInt, Schema, reject_value, require_one_of

SUFFIX = ".mllesson"
FORMAT = "mlgui-lesson"

_TextDocument = str | dict[str, str]
_Scalar = str | bool | int | float | None
_ConditionDocument = tuple[str, str, _Scalar | list[_Scalar | list[_Scalar]]]


class QuestionDocument(Schema):
    ask: _TextDocument
    change: dict[str, Any]
    watch: str
    expect: str = ""


class StepDocument(Schema):
    experiment: ExperimentDocument
    text: _TextDocument
    cursor: NonNegativeInt | None = None
    controls: tuple[str, ...] = ()
    highlight: str = ""
    claim: tuple[_ConditionDocument, ...] = ()
    question: QuestionDocument | None = None
    goal: tuple[_ConditionDocument, ...] = ()
    solution: dict[str, Any] | None = None


class LessonDocument(msgspec.Struct):
    title: _TextDocument
    steps: Annotated[list[StepDocument], msgspec.Meta(max_length=MAX_STEP_COUNT)]


class CatalogueEntry(NamedTuple):
    """A built-in lesson, without the cost of importing its scenes."""

    id: str
    topic: str
    title: LocalisedText
    path: Path


def save_lesson(path: Path, lesson: Lesson, tables: TableStore | None = None) -> None:
    """Write `lesson` with all columns of its tables, which go into `tables` if that is given."""
    steps = [_encode_step(step, tables) for step in lesson.steps]
    write_document(path, FORMAT, LessonDocument(dict(lesson.title), steps))


def load_lesson(path: Path, find_scene: SceneResolver, is_draft: bool = False) -> Lesson:
    """Read and validate the lesson at `path`. It may have no steps only if `is_draft`."""
    tables = TableStore(path.parent)
    with name_file_in_errors(path):
        document, version = read_document(path, FORMAT, LessonDocument)
        if not (document.steps or is_draft):
            raise reject_value("len(steps)", 0, f"1 … {MAX_STEP_COUNT}")
        steps = tuple(
            _decode_step(step, find_scene, tables, version, f"steps[{index}]")
            for index, step in enumerate(document.steps)
        )
        return Lesson(_compute_lesson_id(path), _decode_text(document.title), steps)


@cache
def get_built_in_lessons() -> dict[str, CatalogueEntry]:
    """Return the built-in lessons by id, in course order."""
    entries = {}
    for path in sorted(get_resource_path("assets", "lessons").glob(f"*{SUFFIX}")):
        document, _ = read_document(path, FORMAT, LessonDocument)
        lesson_id = _compute_lesson_id(path)
        topic = document.steps[0].experiment.topic
        entries[lesson_id] = CatalogueEntry(lesson_id, topic, _decode_text(document.title), path)
    return entries


def load_lesson_by_name(name: str, find_scene: SceneResolver) -> Lesson:
    """`name` is a built-in lesson's id, or the path of a file."""
    if name in get_built_in_lessons():
        return load_lesson(get_built_in_lessons()[name].path, find_scene)
    if not name.lower().endswith(SUFFIX):
        raise InputError(msg("There is no lesson “{name}”. See mlgui list.", name=name))
    return load_lesson(Path(name), find_scene)


def _compute_lesson_id(path: Path) -> str:
    """Return a built-in lesson's name without its number, or a digest of any other file's content."""
    if path.parent == get_resource_path("assets", "lessons"):
        return path.stem.lstrip("0123456789").removeprefix("-")
    with path.open("rb") as file:
        return "file-" + hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _encode_step(step: LessonStep, tables: TableStore | None) -> StepDocument:
    document = StepDocument(
        experiment=encode_experiment(step.experiment, tables),
        text=dict(step.text),
        cursor=step.cursor,
        controls=step.controls,
        highlight=step.highlight,
        claim=step.claim,
        goal=step.goal,
        solution=None if step.solution is None else dict(step.solution),
    )
    if question := step.question:
        document.question = QuestionDocument(
            dict(question.prompt), dict(question.change), question.report_key, question.expected_direction
        )
    return document


def _decode_text(document: _TextDocument) -> LocalisedText:
    return {LANGUAGES[0]: document} if isinstance(document, str) else document


def _decode_step(
    document: StepDocument, find_scene: SceneResolver, tables: TableStore, version: int, field: str
) -> LessonStep:
    experiment = decode_experiment(document.experiment, find_scene, tables, version, f"{field}.experiment.")
    scene = experiment.scene
    for index, name in enumerate(document.controls):
        require_one_of(f"{field}.controls[{index}]", name, scene.settings_by_key)
    if document.highlight:
        require_one_of(f"{field}.highlight", document.highlight, scene.settings_by_key)
    for key, conditions in (("claim", document.claim), ("goal", document.goal)):
        for index, condition in enumerate(conditions):
            _check_condition(condition, scene, f"{field}.{key}[{index}]")
    return LessonStep(
        experiment,
        _decode_text(document.text),
        document.cursor,
        document.controls,
        document.highlight,
        document.claim,
        _decode_question(document.question, scene, f"{field}.question") if document.question else None,
        document.goal,
        decode_settings(document.solution, scene, f"{field}.solution") if document.solution else None,
    )


def _decode_question(document: QuestionDocument, scene: AnyScene, field: str) -> Question:
    if document.change:  # the editor's draft of a question has no change yet, and any `watch`
        _check_report_key(document.watch, scene, f"{field}.watch")
    if document.expect:
        require_one_of(f"{field}.expect", document.expect, ("up", "same", "down"))
    change = decode_settings(document.change, scene, f"{field}.change")
    return Question(_decode_text(document.ask), change, document.watch, document.expect)


def _check_report_key(name: str, scene: AnyScene, field: str) -> None:
    """Reject a `name` that `get_report_value` cannot find in any report of `scene`."""
    root, *keys = name.split(".")
    require_one_of(field, root, [*scene.result_keys, *REPORT_KEYS])
    if root == "settings" and keys:
        require_one_of(field, keys[0], scene.settings_by_key)


def _check_condition(condition: Condition, scene: AnyScene, field: str) -> None:
    """Reject a condition that no run of `scene` can meet because a name or a value in it is misspelt."""
    name, operator, value = condition
    _check_report_key(name, scene, f"{field}[0]")
    require_one_of(f"{field}[1]", operator, OPERATORS)
    setting = (
        scene.settings_by_key.get(name.removeprefix("settings.")) if name.startswith("settings.") else None
    )
    if operator in ("<", ">") and not isinstance(value, int | float):
        raise reject_value(f"{field}[2]", value, "int | float")
    if not _is_finite(value):
        raise reject_value(f"{field}[2]", value, msg("a valid value"))
    if name == "findings":
        for code in value if isinstance(value, list) else [value]:
            require_one_of(f"{field}[2]", code, FindingCode)
    elif name == "status" and operator == "=":
        require_one_of(f"{field}[2]", value, RunStatus)
    elif isinstance(setting, ChoiceSetting) and operator == "=" and value is not None:
        require_one_of(f"{field}[2]", value, setting.options)


def _is_finite(value: object) -> bool:
    if isinstance(value, list):
        return all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)
