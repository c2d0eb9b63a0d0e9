"""A run's outcome as plain JSON values."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import AnyRun, Run

REPORT_KEYS = (
    "status",
    "iterations",
    "findings",
    "settings",
    "topic",
    "scene",
    "reason",
    "x",
    "y",
    "results",
    "notes",
)


def to_json_value(value: Any) -> Any:
    """Convert arrays and tuples to lists, and numbers that are not finite to None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: to_json_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json_value(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def run_to_completion(experiment: Experiment, previous: AnyRun | None = None) -> AnyRun:
    """Run `experiment` to its end on the calling thread."""
    with np.errstate(all="ignore"):
        return Run(experiment, previous).advance()


def build_report(run: AnyRun, with_findings: bool = True) -> dict[str, Any]:
    """Return what `mlgui run --json` prints for a finished `run`. Its keys are `REPORT_KEYS`."""
    result = run.get_result()
    with np.errstate(all="ignore"):
        results = result.compute_results()
        findings = run.compute_findings() if with_findings else None
    notes = (*result.dataset.notes, *run.scene.get_preparation_notes(result.problem))
    return {
        "topic": run.scene.topic_id,
        "scene": run.scene.id,
        "status": result.termination.status.value,
        "reason": str(result.termination.reason),
        "iterations": result.last_step,
        "x": list(result.dataset.feature_names),
        "y": result.dataset.target_name,
        "results": to_json_value(results),
        "findings": [
            {"code": finding.code.value, "message": str(finding.message), "fix": to_json_value(finding.fix)}
            for finding in findings or ()
        ],
        "notes": [str(note) for note in notes],
        "settings": to_json_value(run.experiment.values),
    }


def run_and_report(
    experiment: Experiment, previous: AnyRun | None = None, with_findings: bool = True
) -> dict[str, Any]:
    return build_report(run_to_completion(experiment, previous), with_findings)
