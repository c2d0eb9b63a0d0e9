"""The base class of the scenes whose timeline has one step per assignment or move."""

from collections.abc import Generator, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from mlgui.base.arrays import Array
from mlgui.base.messages import msg
from mlgui.contract.scene import Scene
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.termination import ITERATION_LIMIT, RunStatus, Termination
from mlgui.engine.kmeans import KMeansState, iterate_half_steps
from mlgui.topics.kmeans.problem import ClusteringProblem
from mlgui.topics.kmeans.settings import ITERATIONS

MAX_TRAIL_LENGTH = 30  # iterations


class HalfStepSettings(SceneSettings):
    iterations = ITERATIONS


class HalfStepState(NamedTuple):
    clustering: KMeansState
    trail: tuple[Array, ...] = ()  # the centroids (K, n) at each assignment, up to `MAX_TRAIL_LENGTH`


class HalfStepScene[SettingsT: HalfStepSettings, ProblemT: ClusteringProblem, PlotDataT = None](
    Scene[SettingsT, ProblemT, HalfStepState, PlotDataT]
):
    """k-means until an assignment changes no label. No setting can change mid-run."""

    def iterate_states(
        self, problem: ProblemT, settings: SettingsT, state: HalfStepState
    ) -> Iterator[HalfStepState]:
        trail = state.trail
        for clustering in iterate_half_steps(problem.X, problem.weights, state.clustering):
            if clustering.is_assignment and len(trail) < MAX_TRAIL_LENGTH:
                trail = (*trail, clustering.centroids)
            yield HalfStepState(clustering, trail)

    def get_max_step_count(self, problem: ProblemT, settings: SettingsT) -> int:
        return 2 * settings.iterations

    def apply_stopping_rule(
        self,
        problem: ProblemT,
        settings: SettingsT,
        initial_state: HalfStepState,
        later_states: Iterator[HalfStepState | None],
    ) -> Generator[HalfStepState | None, None, Termination]:
        state: HalfStepState | None = initial_state
        for state in islice(later_states, self.get_max_step_count(problem, settings)):
            yield state
        if state is not None and state.clustering.is_converged:
            return Termination(RunStatus.CONVERGED, msg("Converged: no point moved"))
        return ITERATION_LIMIT

    def get_step_metrics(self, state: HalfStepState) -> Mapping[str, float]:
        return {"distortion": state.clustering.distortion}
