"""An exponential moving average of a noisy level, as a stream."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.messages import msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import NumberSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.convergence import Fix, find_fix, make_convergence_finding

NOISE = 0.1


class MovingAverageSettings(SceneSettings):
    level = NumberSetting(
        key="level", label=msg("Level"), help=msg("The true mean."), default=1.0, slider_range=(-5, 5)
    )
    alpha = shared_settings.ALPHA
    iterations = shared_settings.ITERATIONS


class Estimate(NamedTuple):
    sample_count: int
    value: float


type MovingAverageResult = RunResult[MovingAverageSettings, None, Estimate]


class MovingAverageScene(Scene[MovingAverageSettings, None, Estimate, float]):
    info = SceneInfo(
        title=msg("Moving average"),
        question=msg("How quickly does the estimate follow the level?"),
        kind=SceneKind.STREAM,
        view="tests.support.example_topic.moving_average_view:MovingAverageView",
    )
    settings_class = MovingAverageSettings
    data_requirements = DataRequirements(())
    result_keys = ("value",)

    def prepare_problem(self, dataset: Dataset, settings: MovingAverageSettings) -> None:
        return None

    def create_initial_state(
        self, problem: None, settings: MovingAverageSettings, previous: Estimate | None
    ) -> Estimate:
        return previous or Estimate(0, 0.0)

    def iterate_states(
        self, problem: None, settings: MovingAverageSettings, state: Estimate
    ) -> Iterator[Estimate]:
        while True:
            rng = np.random.default_rng([settings.seed, state.sample_count])
            sample = rng.normal(settings.level, NOISE)
            state = Estimate(state.sample_count + 1, state.value + settings.alpha * (sample - state.value))
            yield state

    def get_step_metrics(self, state: Estimate) -> Mapping[str, float]:
        return {"value": state.value}

    def compute_plot_data(self, problem: None, settings: MovingAverageSettings, state: Estimate) -> float:
        return state.value - settings.level

    def compute_results(
        self, problem: None, settings: MovingAverageSettings, state: Estimate
    ) -> Mapping[str, Any]:
        return {"value": state.value}

    def diagnose_run(self, result: MovingAverageResult) -> list[Finding]:
        def run_trial(fix: Fix) -> Fix | None:
            return fix if _is_accurate(result.rerun_with(fix)) else None

        if _is_accurate(result):
            return []
        candidates = [{"alpha": 0.1}, {"alpha": 0.1, "iterations": 400}]
        fix = find_fix(result.settings.to_dict(), candidates, run_trial)
        return [make_convergence_finding(FindingCode.TOO_SLOW, result.termination.reason, fix or {})]


def _is_accurate(result: MovingAverageResult) -> bool:
    return abs(result.final_state.value - result.settings.level) < NOISE
