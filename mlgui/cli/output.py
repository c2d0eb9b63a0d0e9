"""The output of `list`, `run` and `inspect`, as text or as JSON."""

import json
import shlex
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from mlgui.base.messages import tr
from mlgui.contract.setting_text import format_setting_value
from mlgui.contract.topic import Topic
from mlgui.data.table import Column, Table
from mlgui.runtime.report import to_json_value
from mlgui.storage.lesson_file import get_built_in_lessons
from mlgui.topics import TOPICS

MAX_PRINTED_FEATURE_COUNT = 12


def describe_topic(topic: Topic) -> dict[str, Any]:
    """Return the entry of `topic` in `list --json`. A shared setting is described as in its first scene."""
    scene_ids = [scene.id for scene in topic.scenes]
    settings: dict[str, dict[str, Any]] = {
        "scene": {
            "name": "scene",
            "kind": "choice",
            "default": scene_ids[0],
            "scenes": scene_ids,
            "help": tr("Which of the topic's scenes to run."),
            "accepts": ", ".join(scene_ids),
        }
    }
    for scene in topic.scenes:
        for name, setting in scene.settings_by_key.items():
            if name not in settings:
                settings[name] = {
                    "name": name,
                    "kind": setting.kind,
                    "default": to_json_value(setting.default),
                    "help": str(setting.help),
                    "accepts": str(setting.describe_accepted_values()),
                    "scenes": [other.id for other in topic.scenes if name in other.settings_by_key],
                }
    return {
        "id": topic.id,
        "title": str(topic.title),
        "scenes": scene_ids,
        "settings": list(settings.values()),
        "datasets": list(topic.scenes[0].data_requirements.source_ids),
        "scene_datasets": {scene.id: list(scene.data_requirements.source_ids) for scene in topic.scenes},
        "lessons": [entry.id for entry in get_built_in_lessons().values() if entry.topic == topic.id],
    }


def print_topics(as_json: bool) -> None:
    descriptions = [describe_topic(topic) for topic in TOPICS]
    if as_json:
        print(json.dumps({"topics": descriptions}))
        return
    for topic in descriptions:
        print(f"{topic['id']}: {topic['title']}")
        for scene, sources in topic["scene_datasets"].items():
            print("  " + tr("scene {scene}; data: {names}", scene=scene, names=sources or "—"))
        print("  " + tr("lessons: {names}", names=topic["lessons"]))
        for setting in topic["settings"]:
            default = "auto" if setting["default"] is None else setting["default"]
            print(f"    {setting['name']}={default}: {setting['accepts']}")


def _format_fix(fix: Mapping[str, Any]) -> str:
    """Return the `--set` options that apply `fix`, quoted for this platform's shell."""
    join_arguments = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return " ".join(
        join_arguments(("--set", f"{name}={format_setting_value(value)}")) for name, value in fix.items()
    )


def _format_columns(features: list[str], target: str) -> str:
    text = "x: " + ", ".join(features[:MAX_PRINTED_FEATURE_COUNT])
    if len(features) > MAX_PRINTED_FEATURE_COUNT:
        text += " …"
    return f"y: {target}; {text}" if target else text


def print_report(report: Mapping[str, Any], as_json: bool) -> None:
    """Print the status, columns, notes, results and findings of a run."""
    if as_json:
        print(json.dumps(report, allow_nan=False))
        return
    print(tr("{reason} (steps: {steps})", reason=report["reason"], steps=report["iterations"]))
    if report["y"] or report["x"]:
        print(_format_columns(report["x"], report["y"]))
    for note in report["notes"]:
        print(note)
    for name, value in report["results"].items():
        print(f"  {name}: {json.dumps(value, ensure_ascii=False)}")
    for finding in report["findings"]:
        print(f"{finding['code']}: {finding['message']}")
        if finding["fix"]:
            print("  " + tr("Fix: {options}", options=_format_fix(finding["fix"])))


def _describe_column(column: Column) -> dict[str, Any]:
    present_values = column.values[~np.isnan(column.values)]
    has_mean = column.kind == "number" and len(present_values) > 0
    return {
        "name": column.name,
        "kind": column.kind,
        "missing": len(column.values) - len(present_values),
        "mean": to_json_value(present_values.mean(dtype=float)) if has_mean else None,
    }


def print_table_summary(table: Table, as_json: bool) -> None:
    """Print the row count, each column's kind, missing count and mean, and the reader's notes."""
    columns = [_describe_column(column) for column in table.columns]
    notes = [str(note) for note in table.notes]
    if as_json:
        print(json.dumps({"rows": len(table), "columns": columns, "notes": notes}))
        return
    print(tr("Rows: {rows}. Columns: {columns}.", rows=len(table), columns=len(columns)))
    for column_number, column in enumerate(columns, 1):
        line = tr(
            "{name}: {kind}; missing {missing}; mean {mean}",
            name=column["name"],
            kind=column["kind"],
            missing=column["missing"],
            mean="—" if column["mean"] is None else column["mean"],
        )
        print(f"{column_number:4} {line}")
    for note in notes:
        print(note)
