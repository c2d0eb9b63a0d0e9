"""A linear SVM in two dimensions: the effect of C on an outlier, and the margin 1/‖θ‖."""

from collections.abc import Generator, Iterator, Mapping
from typing import Any

import numpy as np

from mlgui.base.messages import msg
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.termination import Termination
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements, require_training_classes
from mlgui.engine.kernels import LINEAR
from mlgui.topics.svm.problem import DualStates, SvmProblem, get_termination
from mlgui.topics.svm.settings import PENALTY

TOLERANCE = 1e-5


class MarginSettings(SceneSettings):
    C = PENALTY


class MarginScene(Scene[MarginSettings, SvmProblem, DualStates]):
    info = SceneInfo(
        title=msg("Margin"),
        question=msg("Should one outlier move the boundary?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.svm.margin_view:MarginView",
    )
    settings_class = MarginSettings
    data_requirements = DataRequirements(
        ("outlier", "exams", "moons"), is_classification=True, feature_count=2
    )
    result_keys = ("train_accuracy", "support_vectors", "dual_objective", "training_rows", "theta", "margin")

    def prepare_problem(self, dataset: Dataset, settings: MarginSettings) -> SvmProblem:
        require_training_classes(dataset, exactly_two=True)
        # The features are not scaled, so that the SVM's distances are those in the plot.
        return SvmProblem.from_dataset(dataset, "none", max_row_count=None)

    def create_initial_state(
        self, problem: SvmProblem, settings: MarginSettings, previous: DualStates | None
    ) -> DualStates:
        return problem.solve_duals(problem.make_kernel_matrix(LINEAR), settings.C, TOLERANCE)

    def apply_stopping_rule(
        self,
        problem: SvmProblem,
        settings: MarginSettings,
        initial_state: DualStates,
        later_states: Iterator[DualStates | None],
    ) -> Generator[DualStates | None, None, Termination]:
        yield from later_states
        return get_termination(initial_state)

    def compute_results(
        self, problem: SvmProblem, settings: MarginSettings, state: DualStates
    ) -> Mapping[str, Any]:
        theta = problem.compute_theta(state)[0]
        theta_norm = float(np.linalg.norm(theta[1:]))
        margin = 1 / theta_norm if theta_norm else None
        return {**problem.compute_training_results(state), "theta": theta, "margin": margin}
