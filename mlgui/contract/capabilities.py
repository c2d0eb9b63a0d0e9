"""Optional features. A scene has one if it defines the method of its protocol."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

from mlgui.base.messages import Text
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import AnyRunResult
from mlgui.contract.settings import SettingValues


@dataclass(frozen=True)
class ComparisonRun:
    """Another run on the same axes and the same problem, with some settings changed."""

    label: Text
    changes: SettingValues


class ScriptSpec(NamedTuple):
    """A standalone script: the source of `function` and of all that it uses, and one call of it."""

    function: Callable[..., Mapping[str, Any]]  # a top-level function that uses only NumPy and the engine
    arguments: Mapping[str, Any]  # arrays and literals, by parameter name; never the user's text


@runtime_checkable
class SupportsDiagnosis(Protocol):
    def diagnose_run(self, result: AnyRunResult, /) -> list[Finding] | None:
        """Return the faults of the run, the most important first, or None if it cannot be judged."""


@runtime_checkable
class SupportsComparison(Protocol):
    def get_comparison_runs(self, result: AnyRunResult, /) -> tuple[ComparisonRun, ...]:
        """Return the runs to compute after this one. Only their step metrics are kept."""


@runtime_checkable
class SupportsRunSummary(Protocol):
    def compute_run_summary(self, result: AnyRunResult, /) -> object:
        """Return plot data that depends on the whole run. It becomes `Snapshot.run_summary`."""


@runtime_checkable
class SupportsScriptExport(Protocol):
    def build_script(self, result: AnyRunResult, /) -> ScriptSpec:
        """Return a script that reproduces the run's results."""
