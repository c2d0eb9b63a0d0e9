"""Regularised polynomial regression on one feature, with adjustable degree and λ."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.capabilities import ScriptSpec
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.diagnosis.baseline import ModelErrors, complete_diagnosis
from mlgui.diagnosis.bias_variance import diagnose_batch_model
from mlgui.models.batch_fitter import BatchFitter, FittedModel, ModelSpec
from mlgui.models.polynomial_degree import check_degree, find_max_fast_degree
from mlgui.models.power_centre import describe_power_centre
from mlgui.topics.polynomial.coefficients import PolynomialCoefficients, compute_coefficients
from mlgui.topics.polynomial.script import fit_polynomial
from mlgui.topics.polynomial.settings import DEGREE, LAMBDA, MAX_DEGREE

CANDIDATE_LAMBDAS = (0.01, 1.0)  # tried against overfitting


class PolynomialSettings(SceneSettings):
    degree = DEGREE
    lam = LAMBDA
    scaling = replace(shared_settings.SCALING, location=ControlLocation.MORE)
    holdout = shared_settings.HOLDOUT


class ReferenceFits(NamedTuple):
    """Unregularised fits to compare with. `best` may be the same object as either of the others."""

    underfit: FittedModel  # degree 1
    best: FittedModel  # the degree with the lowest leave-one-out error
    overfit: FittedModel  # the highest degree


@dataclass(frozen=True, eq=False)
class PolynomialProblem:
    fitter: BatchFitter

    @cached_property
    def reference_fits(self) -> ReferenceFits:
        fits = [self.fitter.fit(ModelSpec(degree)) for degree in range(1, self.fitter.degree + 1)]
        errors = _compute_leave_one_out_errors(fits[0].basis.splits[TRAIN], self.fitter.targets[TRAIN])
        return ReferenceFits(fits[0], fits[int(errors.argmin())], fits[-1])


def _compute_leave_one_out_errors(Q: Array, y: Array) -> Array:
    """Return the mean of (residual / (1 − leverage))² for each degree from 1 to d: (d,).

    Q (m, d) is an orthogonal basis whose columns have mean 0 and mean square 1, and y (m, 1) has mean 0.
    The fit of each degree is therefore a partial sum of the projections of y on the columns.
    """
    m = len(Q)
    residuals = y - (Q * (y.T @ Q) / m).cumsum(axis=1)
    leverages = (1 + (Q * Q).cumsum(axis=1)) / m
    errors: Array = ((residuals / (1 - leverages).clip(1e-12)) ** 2).mean(axis=0)
    return errors


class PolynomialState(NamedTuple):
    fit: FittedModel
    coefficients: PolynomialCoefficients

    def compute_holdout_cost(self) -> float:
        """Return J on the test rows if the file has any, and otherwise on the validation rows."""
        return self.fit.compute_cost(TEST if len(self.fit.fitter.targets[TEST]) else VALIDATION)


type PolynomialResult = RunResult[PolynomialSettings, PolynomialProblem, PolynomialState]


def _measure_errors(result: PolynomialResult) -> ModelErrors:
    """Return the mean squared errors, which are 2J."""
    state = result.final_state
    return ModelErrors(2 * state.fit.compute_cost(), 2 * state.compute_holdout_cost())


class PolynomialScene(Scene[PolynomialSettings, PolynomialProblem, PolynomialState, ReferenceFits]):
    info = SceneInfo(
        title=msg("Degree and λ"),
        question=msg("When does a better fit become a worse model?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.polynomial.fit_view:PolynomialView",
    )
    settings_class = PolynomialSettings
    data_requirements = DataRequirements(
        ("curve", "dam", "line", "plots", "ames-sample", "ames-area"), feature_count=1
    )
    dataset_defaults = {
        "curve": {"size": 30, "noise": 0.25},
        "line": {"degree": 1},
        "dam": {"degree": 2},
        "plots": {"degree": 3},
        "ames-sample": {"degree": 1},
        "ames-area": {"degree": 2},
    }
    result_keys = ("train_cost", "validation_cost", "test_cost", "theta", "theta_scaled", "centre")

    def prepare_problem(self, dataset: Dataset, settings: PolynomialSettings) -> PolynomialProblem:
        max_degree = find_max_fast_degree(dataset, MAX_DEGREE)
        return PolynomialProblem(BatchFitter(dataset, max_degree, settings.scaling))

    def get_preparation_notes(self, problem: PolynomialProblem) -> tuple[Message, ...]:
        return describe_power_centre(problem.fitter.data, problem.fitter.centre)

    def create_initial_state(
        self, problem: PolynomialProblem, settings: PolynomialSettings, previous: PolynomialState | None
    ) -> PolynomialState:
        check_degree(problem.fitter.data, settings.degree)
        fit = problem.fitter.fit(ModelSpec(settings.degree, settings.lam))
        return PolynomialState(fit, compute_coefficients(fit))

    def compute_plot_data(
        self, problem: PolynomialProblem, settings: PolynomialSettings, state: PolynomialState
    ) -> ReferenceFits:
        return problem.reference_fits

    def compute_results(
        self, problem: PolynomialProblem, settings: PolynomialSettings, state: PolynomialState
    ) -> Mapping[str, Any]:
        return {
            "train_cost": state.fit.compute_cost(),
            "validation_cost": state.fit.compute_cost(VALIDATION),
            "test_cost": state.compute_holdout_cost(),
            "theta": state.coefficients.theta,
            "theta_scaled": state.coefficients.theta_scaled,
            "centre": [state.coefficients.centre],
        }

    def build_script(self, result: PolynomialResult) -> ScriptSpec:
        fitter = result.problem.fitter
        dataset = fitter.data
        settings = result.settings
        arguments = {
            "X": dataset.X - fitter.centre,
            "y": dataset.y,
            "training_mask": dataset.training_mask,
            "test_mask": dataset.split_labels == max(VALIDATION, dataset.split_labels.max()),
            "degree": settings.degree,
            "lam": settings.lam,
            "scaling": settings.scaling,
        }
        return ScriptSpec(fit_polynomial, arguments)

    def diagnose_run(self, result: PolynomialResult) -> list[Finding]:
        findings = diagnose_batch_model(result.problem.fitter.data, result.settings)
        regularisers = [{"lambda": lam} for lam in CANDIDATE_LAMBDAS if lam > result.settings.lam]
        return complete_diagnosis(result, findings, _measure_errors, regularisers)
