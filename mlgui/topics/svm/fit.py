"""An SVM with a choice of kernel. Each step is one round of the solver."""

from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from mlgui.base.cancellation import exhaust_generator
from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.settings import SettingHint, SettingValues
from mlgui.contract.termination import Termination
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.baseline import ModelErrors, complete_diagnosis
from mlgui.engine import svm
from mlgui.models.decision_regions import (
    DecisionRegions,
    FeaturePlane,
    build_classifier_hints,
    get_shown_classifier,
)
from mlgui.topics.svm.diagnosis import SvmFitResult, diagnose_svm
from mlgui.topics.svm.problem import (
    MAX_KERNEL_ROW_COUNT,
    DualStates,
    SvmProblem,
    get_max_violation,
    get_termination,
)
from mlgui.topics.svm.settings import PLANE_DEFAULTS, SOURCE_IDS, SvmFitSettings

SINGLE_STEP_COUNT = 6  # initial rounds that show SMO adjusting one pair of examples at a time
MIN_REDUCIBLE_C = 1e-6  # a smaller C is not offered as a fix for overfitting
DATASET_DEFAULTS: Mapping[str, SettingValues] = {
    **{source_id: {"sigma": 1.0} for source_id in SOURCES},
    "moons": {"sigma": 0.5},
    "spirals": {"sigma": 0.25, "C": 3.0},
    "iris": {**PLANE_DEFAULTS["iris"], "sigma": 1.5},
    "cancer": {**PLANE_DEFAULTS["cancer"], "sigma": 4.0},
}


@dataclass(frozen=True, eq=False)
class SvmFitPlotData:
    regions: DecisionRegions
    classifier_index: int | None  # None: the one-vs-all prediction is shown
    results: Mapping[str, Any]


class KernelAdvice(NamedTuple):
    kernel: str  # an option of the `kernel` setting
    reason: Message


def recommend_kernel(n: int, m: int) -> KernelAdvice:
    """Return the kernel that the course's rule of thumb gives for `n` features and `m` training examples."""
    if n >= m or n > 1000:
        reason = msg("n = {n} is large for m = {m}: use no kernel, or logistic regression.", n=n, m=m)
        return KernelAdvice("linear", reason)
    if m >= 50_000:
        reason = msg("m = {m} is too many for a kernel: add features, and use none.", m=m)
        return KernelAdvice("linear", reason)
    if m > 10_000:
        reason = msg("With n = {n} and m = {m}, a Gaussian kernel works but is getting slow.", n=n, m=m)
        return KernelAdvice("gaussian", reason)
    reason = msg("n = {n} is small and m = {m} is moderate: a Gaussian kernel suits.", n=n, m=m)
    return KernelAdvice("gaussian", reason)


class SvmFitScene(Scene[SvmFitSettings, SvmProblem, DualStates, SvmFitPlotData]):
    info = SceneInfo(
        title=msg("Kernels"),
        question=msg("How far should an example reach?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.svm.fit_view:SvmFitView",
    )
    settings_class = SvmFitSettings
    data_requirements = DataRequirements(SOURCE_IDS, is_classification=True)
    dataset_defaults = DATASET_DEFAULTS
    result_keys = (
        "train_accuracy",
        "support_vectors",
        "dual_objective",
        "training_rows",
        "test_accuracy",
        "advised_kernel",
        "sigma",
        "theta",
    )

    def prepare_problem(self, dataset: Dataset, settings: SvmFitSettings) -> SvmProblem:
        max_row_count = None if settings.kernel == "linear" else MAX_KERNEL_ROW_COUNT
        return SvmProblem.from_dataset(dataset, settings.scaling, settings.seed, max_row_count)

    def get_preparation_notes(self, problem: SvmProblem) -> tuple[Message, ...]:
        return problem.notes

    def get_setting_hints(self, problem: SvmProblem, settings: SvmFitSettings) -> Mapping[str, SettingHint]:
        sigma_hint = SettingHint(slider_range=problem.sigma_range, auto_value=problem.default_sigma)
        return build_classifier_hints(problem.dataset, problem.labels) | {"sigma": sigma_hint}

    def create_initial_state(
        self, problem: SvmProblem, settings: SvmFitSettings, previous: DualStates | None
    ) -> DualStates:
        if previous is None:
            return problem.create_initial_duals(settings.C)
        K = problem.make_kernel_matrix(problem.make_kernel(settings))
        return tuple(
            exhaust_generator(svm.warm_start(K.kernel, K.X, y, settings.C, dual.beta))
            for y, dual in zip(problem.Y, previous, strict=True)
        )

    def iterate_states(
        self, problem: SvmProblem, settings: SvmFitSettings, state: DualStates
    ) -> Iterator[DualStates | None]:
        K = problem.make_kernel_matrix(problem.make_kernel(settings))
        return problem.iterate_rounds(K, settings.C, state, settings.effective_tolerance, SINGLE_STEP_COUNT)

    def apply_stopping_rule(
        self,
        problem: SvmProblem,
        settings: SvmFitSettings,
        initial_state: DualStates,
        later_states: Iterator[DualStates | None],
    ) -> Generator[DualStates | None, None, Termination]:
        last_state = initial_state
        remaining_round_count = settings.iterations
        if remaining_round_count:
            for state in later_states:
                yield state
                if state is not None:
                    last_state = state
                    remaining_round_count -= 1
                    if not remaining_round_count:
                        break
        return get_termination(last_state, settings.effective_tolerance)

    def get_step_metrics(self, state: DualStates) -> Mapping[str, float]:
        return {"objective": sum(dual.objective for dual in state), "violation": get_max_violation(state)}

    def compute_plot_data(
        self, problem: SvmProblem, settings: SvmFitSettings, state: DualStates
    ) -> SvmFitPlotData:
        classifier_index = get_shown_classifier(problem.dataset, problem.labels, settings)
        plane = FeaturePlane.from_settings(problem.dataset, settings)
        regions = problem.compute_regions(problem.make_kernel(settings), state, plane, classifier_index)
        return SvmFitPlotData(regions, classifier_index, self.compute_results(problem, settings, state))

    def compute_results(
        self, problem: SvmProblem, settings: SvmFitSettings, state: DualStates
    ) -> Mapping[str, Any]:
        dataset = problem.dataset
        kernel = problem.make_kernel(settings)
        results: dict[str, Any] = problem.compute_training_results(state)
        results["test_accuracy"] = problem.compute_subset_accuracy(kernel, state, ~dataset.training_mask)
        results["advised_kernel"] = recommend_kernel(len(dataset.feature_names), len(dataset.y_train)).kernel
        if settings.kernel == "gaussian":
            results["sigma"] = settings.sigma or problem.default_sigma
        if settings.kernel == "linear":
            theta = problem.compute_theta(state)
            results["theta"] = theta[0] if len(state) == 1 else theta
        return results

    def diagnose_run(self, result: SvmFitResult) -> list[Finding]:
        C = result.settings.C
        regularisers = [{"C": C / 10}, {"C": C / 100}] if C > MIN_REDUCIBLE_C else []
        return complete_diagnosis(result, diagnose_svm(result), ModelErrors.from_accuracies, regularisers)
