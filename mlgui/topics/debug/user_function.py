"""The scene of `mlgui.debug`, which runs the optimisers on the user's cost function."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.scene import AnyScene, SceneInfo, SceneKind
from mlgui.contract.topic import Topic
from mlgui.data.dataset import Dataset
from mlgui.topics.debug import TOPIC
from mlgui.topics.debug.cost_function import CostFunction
from mlgui.topics.debug.diagnosis import diagnose_optimiser_run
from mlgui.topics.debug.gradient_diagnosis import (
    SampledGradientCheck,
    check_gradient_near_start,
    diagnose_gradient,
)
from mlgui.topics.debug.optimiser_comparison import (
    OptimiserComparisonScene,
    OptimiserComparisonSettings,
    OptimiserResult,
    SolverState,
)
from mlgui.topics.debug.path_slice import PathSlice, compute_path_slice
from mlgui.topics.debug.user_objective import UserObjective


class UserFunctionSummary(NamedTuple):
    path_slice: PathSlice
    gradient_check: SampledGradientCheck | None  # None if the user supplied no gradient


class UserFunctionScene(OptimiserComparisonScene[OptimiserComparisonSettings, None]):
    """Each call of `mlgui.debug` creates one, so it is not in the topic's registry."""

    info = SceneInfo(
        title=msg("Your function"),
        question=msg("Why does my run not converge?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.debug.user_function_view:UserFunctionView",
        is_serialisable=False,
    )
    settings_class = OptimiserComparisonSettings

    def __init__(self, objective: UserObjective) -> None:
        super().__init__(TOPIC.id, "function")
        self._objective = objective

    def prepare_problem(self, dataset: Dataset, settings: OptimiserComparisonSettings) -> CostFunction:
        return CostFunction(self._objective, self._objective.theta0.ravel())

    def compute_run_summary(self, result: OptimiserResult) -> UserFunctionSummary:
        gradient_check = self._check_gradient(result.problem)
        return UserFunctionSummary(compute_path_slice(result, self._objective.compute_cost), gradient_check)

    def compute_results(
        self, problem: CostFunction, settings: OptimiserComparisonSettings, state: SolverState
    ) -> Mapping[str, Any]:
        """`theta` has the shape of the user's `theta0`."""
        theta = state.iterate.theta.reshape(self._objective.theta0.shape)
        return {**super().compute_results(problem, settings, state), "theta": theta}

    def diagnose_run(self, result: OptimiserResult) -> list[Finding]:
        """A wrong gradient is reported alone, since the convergence findings rely on the gradient."""
        gradient_check = self._check_gradient(result.problem)
        if gradient_check is not None and (findings := diagnose_gradient(gradient_check)):
            return findings
        return diagnose_optimiser_run(result)

    def _check_gradient(self, problem: CostFunction) -> SampledGradientCheck | None:
        return check_gradient_near_start(problem) if self._objective.has_analytic_gradient else None


@dataclass(frozen=True, kw_only=True)
class UserFunctionTopic(Topic):
    """The debug topic with a `UserFunctionScene` as its first, and so its default, scene."""

    user_scene: UserFunctionScene

    @staticmethod
    def from_scene(scene: UserFunctionScene) -> UserFunctionTopic:
        return UserFunctionTopic(
            id=TOPIC.id,
            package=TOPIC.package,
            title=TOPIC.title,
            group=TOPIC.group,
            scene_classes={scene.id: "", **TOPIC.scene_classes},
            user_scene=scene,
        )

    def get_scene(self, scene_id: str | None = None) -> AnyScene:
        return self.user_scene if scene_id in (None, self.user_scene.id) else super().get_scene(scene_id)
