"""The commands: the window, `list`, `run`, `shot` and `inspect`. `options` are from `parse_arguments`."""

import builtins
import gc
import os
import re
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from mlgui.base.display import has_display
from mlgui.base.messages import InputError, msg
from mlgui.cli import output
from mlgui.contract.data_selection import DataSelection, omit_data_keys
from mlgui.contract.scene import AnyScene
from mlgui.contract.settings import SettingValues
from mlgui.contract.topic import Topic
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.readers.dispatch import FileSource
from mlgui.data.readers.options import ReadOptions
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.lesson import Lesson
from mlgui.runtime.session_state import RunPosition, SessionState
from mlgui.storage import lesson_file, session_file
from mlgui.storage.atomic_write import write_atomically
from mlgui.storage.data_import import load_input_file
from mlgui.storage.output_paths import check_output_path
from mlgui.topics import TOPICS, find_scene, find_topic


def execute_command(options: Namespace) -> int:
    """Execute `options.command`, and return the exit status. Raise InputError for invalid input."""
    match options.command:
        case None:
            return _open_window(options)
        case "list":
            output.print_topics(options.json)
        case "inspect":
            output.print_table_summary(_make_file_source(options.file, options).read(), options.json)
        case "run":
            _run_experiment(options)
        case "shot":
            _save_screenshot(options)
    sys.stdout.flush()  # so that a closed pipe raises BrokenPipeError here, and not at exit
    return 0


def import_qt() -> None:
    """Import PySide6 without its import hook, and disable automatic garbage collection."""
    gc.disable()  # the window schedules its own collections, and importing creates no garbage
    original_import = builtins.__import__
    import_module("PySide6.QtCore")
    # PySide's hook reads the source of every module imported later, in search of `__feature__`.
    builtins.__import__ = original_import


def _open_window(options: Namespace) -> int:
    has_experiment = options.file or options.data or options.set or options.lesson or options.x or options.y
    content = (
        _load_window_content(options) if has_experiment else options.topic and find_topic(options.topic).id
    )
    if not has_display():
        raise InputError(
            msg("There is no display to open a window on. For a picture: mlgui shot descent -o F.png")
        )
    import_qt()
    from mlgui.app.startup import run_application

    return run_application(content, options.theme, options.lang, options.present)


def _run_experiment(options: Namespace) -> None:
    from mlgui.runtime.report import build_report, run_to_completion
    from mlgui.storage.script_export import generate_script
    from mlgui.storage.used_columns import reduce_session

    outputs = [
        (options.script, ".py"),
        (options.save, session_file.SUFFIX),
        (options.save_used_columns, session_file.SUFFIX),
    ]
    _check_outputs(options, outputs)
    state = _load_session_state(options)
    run = run_to_completion(state.experiment)
    run_report = build_report(run)
    if options.script:
        write_atomically(options.script, generate_script(run).encode())
    if options.save:
        session_file.save_session(options.save, state)
    if options.save_used_columns:
        session_file.save_session(options.save_used_columns, reduce_session(state, run.dataset))
    output.print_report(run_report, options.json)


def _save_screenshot(options: Namespace) -> None:
    size = _parse_size(options.size)
    _check_outputs(options, [(options.output, options.output.suffix.lower())])
    content = _load_window_content(options)
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from mlgui.app.export.screenshot import save_screenshot

    save_screenshot(content, options.theme, size, options.step, options.output, options.present)


def _parse_size(text: str) -> tuple[int, int]:
    """Return the width and height in `text`, the value of `--size`."""
    match = re.fullmatch(r"(\d{3,4})[xX](\d{3,4})", text)
    if not match:
        raise InputError(msg("--size must be like 1366x768, each from 100 to 9999, not “{text}”.", text=text))
    return int(match[1]), int(match[2])


def _parse_assignments(assignments: Sequence[str]) -> dict[str, str]:
    """Return the values of `--set KEY=VALUE` by key."""
    change = {}
    for assignment in assignments:
        key, equals_sign, value = assignment.partition("=")
        if not equals_sign:
            raise InputError(msg("--set needs KEY=VALUE, not “{text}”.", text=assignment))
        change[key.strip()] = value
    return change


def _check_outputs(options: Namespace, outputs: Sequence[tuple[Path | None, str]]) -> None:
    """Refuse each (path, suffix) in `outputs` that would replace an input, another output or another type."""
    input_paths = [Path(name) for name in (options.topic, options.data, options.lesson) if name]
    checked_paths = set()
    for path, suffix in outputs:
        if path is None:
            continue
        check_output_path(path, suffix, input_paths)
        if (real_path := os.path.realpath(path)) in checked_paths:
            raise InputError(msg("Two outputs have the same name, {file}.", file=path.name))
        checked_paths.add(real_path)


def _load_window_content(options: Namespace) -> SessionState | Lesson:
    """Return the whole lesson if `options` name one, and otherwise the session state."""
    if options.lesson:
        return lesson_file.load_lesson_by_name(options.lesson, find_scene)
    if options.file and options.file.lower().endswith(lesson_file.SUFFIX):
        return lesson_file.load_lesson_by_name(options.file, find_scene)
    return _load_session_state(options)


def _load_session_state(options: Namespace) -> SessionState:
    """Apply the data options and `--set` to a saved file, a lesson's first step or a new experiment."""
    change = _parse_assignments(options.set)
    for name in (options.file, options.topic):
        if name and name.lower().endswith(session_file.SUFFIX):
            state = session_file.load_session(Path(name), find_scene)
            experiment = _apply_options(state.experiment, options, change)
            return (
                state if experiment == state.experiment else state._replace(current=RunPosition(experiment))
            )
    if options.lesson:
        first_step = lesson_file.load_lesson_by_name(options.lesson, find_scene).steps[0]
        return SessionState(RunPosition(_apply_options(first_step.experiment, options, change)))
    if options.topic is None and options.command is not None:
        topic_ids = [topic.id for topic in TOPICS]
        raise InputError(msg("Name a topic or a saved file. The topics are: {names}.", names=topic_ids))
    data_name = options.data or options.file
    topic = find_topic(options.topic or TOPICS[0].id)
    scene = _select_scene(topic, change.pop("scene", None), has_data=bool(data_name))
    data, settings = _select_data(scene, Experiment.from_scene(scene).data, data_name, options, change)
    return SessionState(RunPosition(Experiment.from_scene(scene, data, **settings)))


def _apply_options(experiment: Experiment, options: Namespace, change: SettingValues) -> Experiment:
    data, change = _select_data(experiment.scene, experiment.data, options.data, options, change)
    return replace(experiment, data=data).with_settings(change)


def _select_scene(topic: Topic, scene_id: str | None, has_data: bool) -> AnyScene:
    """Return the scene `scene_id`. The default is the first scene, or with `has_data` the first with data."""
    scene = topic.get_scene(scene_id and scene_id.strip())
    if has_data and scene_id is None and not scene.data_requirements.source_ids:
        return next((other for other in topic.scenes if other.data_requirements.source_ids), scene)
    return scene


def _select_data(
    scene: AnyScene,
    data: DataSelection,
    data_name: str | None,
    options: Namespace,
    change: SettingValues,
) -> tuple[DataSelection, SettingValues]:
    """Return the data set or file `data_name`, or else `data`, with `--x` and `--y` applied; and `change`.

    A file of prose is not data: it is added to `change` as the value of the scene's text setting.
    """
    # An invalid setting is reported before a large file is read.
    scene.parse_changes(omit_data_keys(change))
    if data_name and not scene.data_requirements.source_ids:
        raise InputError(msg("The scene {scene} takes no data.", scene=scene.id))
    if data_name in SOURCES:
        data = DataSelection(data_name)
    elif data_name and not os.path.lexists(data_name):
        error_message = msg(
            "There is no file or data set “{name}”. The data sets here are: {names}.",
            name=data_name,
            names=scene.data_requirements.source_ids,
        )
        raise InputError(error_message)
    elif data_name:
        loaded = load_input_file(_make_file_source(Path(data_name), options), scene.info.text_setting_key)
        if isinstance(loaded, DataSelection):
            data = loaded
        else:
            change = {**loaded, **change}
    x = tuple(key.strip() for key in options.x.split(",") if key)
    return replace(data, x=x or data.x, y=options.y or data.y), change


def _make_file_source(path: Path, options: Namespace) -> FileSource:
    read_options = ReadOptions(
        encoding=options.encoding,
        separator=options.separator,
        header=options.header,
        sheet=options.sheet,
        decimal=options.decimal,
        missing=options.missing,
        fill=options.gaps == "fill",
        label_case=options.label_case,
        transpose=options.transpose,
    )
    return FileSource(path, read_options)
