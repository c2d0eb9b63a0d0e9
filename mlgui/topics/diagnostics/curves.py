"""Training and validation error against m, against the model's size, and against λ."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import IntEnum
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Message, msg
from mlgui.contract import shared_settings
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    Invalidates,
    NumberSetting,
    SettingHint,
    VectorSetting,
)
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TEST, TRAIN, VALIDATION
from mlgui.diagnosis.bias_variance import diagnose_batch_model
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.models import learning_curve
from mlgui.models.batch_fitter import HIDDEN_UNIT_COUNT, MODEL, FittedModel, ModelSpec
from mlgui.models.power_centre import describe_power_centre, get_power_centre
from mlgui.topics.diagnostics.curve_problem import CurveProblem
from mlgui.topics.diagnostics.validation import HOLDOUT, require_validation_rows

LAMBDA_GRIDS = {
    "doubling": (0.0, *(0.01 * 2**power for power in range(11))),
    "exercise": (0.0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0),
}
HIDDEN_UNIT_COUNTS = (1, 2, 3, 4, 6, 8, 12, 16)
NETWORK_RESAMPLE_COUNT = 3
POLYNOMIAL_RESAMPLE_COUNT = 10


def is_network(settings: CurveSettings) -> bool:
    return settings.model == "network"


def is_polynomial(settings: CurveSettings) -> bool:
    return not is_network(settings)


class CurveSettings(SceneSettings):
    model = MODEL
    degree = replace(shared_settings.DEGREE, visible_if=is_polynomial)
    hidden_unit_count = replace(HIDDEN_UNIT_COUNT, visible_if=is_network)
    lam = replace(shared_settings.LAMBDA, default=0.0, slider_range=(1e-3, 100))
    lambda_grid = ChoiceSetting[None](
        key="ladder",
        label=msg("Values of λ to try"),
        help=msg("By default the exercise's for a file with its own split, and otherwise the lecture's."),
        default=None,
        options={"doubling": "0, 0.01, 0.02, 0.04, …", "exercise": "0, 0.001, 0.003, 0.01, …"},
    )
    resample_count = NumberSetting[int | None](
        key="resamples",
        label=msg("Resamples"),
        help=msg(
            "Each point of the learning curve averages so many subsets. With 1, it takes the first m rows."
        ),
        default=None,
        slider_range=(1, 30),
        limits=(1, 1000),
        is_integer=True,
        location=ControlLocation.MORE,
    )
    holdout = HOLDOUT
    selected_point = VectorSetting[None](
        key="look",
        label=msg("Point to look at"),
        help=msg("A curve (0: examples, 1: size, 2: λ) and a place on it, whose model is drawn."),
        default=None,
        length=2,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
        reset_on_change_of=("model", "degree", "hidden", "lambda"),
    )


class CurveKind(IntEnum):
    """What a curve varies. The values are public: they are the first entry of the `look` setting."""

    TRAINING_SIZE = 0
    MODEL_SIZE = 1  # the degree, or the number of hidden units
    LAMBDA = 2


class CurvePoint(NamedTuple):
    kind: CurveKind
    value: float  # of the quantity that the curve varies


class CurveMeasurement(NamedTuple):
    kind: CurveKind
    value: float
    errors: Array  # (resamples, 2) training and validation; only the learning curve has several rows

    @property
    def mean_errors(self) -> Array:
        return np.asarray(self.errors.mean(axis=0))

    @property
    def validation_error(self) -> float:
        return float(self.mean_errors[VALIDATION])


type CurveState = tuple[CurveMeasurement, ...]  # in the order of `_schedule_points`


class CurvePlotData(NamedTuple):
    fit: FittedModel
    training_size: int  # `fit` used this many of the training rows, from the first on
    selected_point: CurvePoint | None


def _get_default_lambda_grid(problem: CurveProblem) -> str:
    return "doubling" if problem.dataset.table.split_labels is None else "exercise"


def _get_resample_count(settings: CurveSettings) -> int:
    default = NETWORK_RESAMPLE_COUNT if is_network(settings) else POLYNOMIAL_RESAMPLE_COUNT
    return settings.resample_count or default


def list_curve_values(problem: CurveProblem, settings: CurveSettings, kind: CurveKind) -> list[float]:
    """Return the values at which the curve `kind` is measured, in ascending order."""
    if kind is CurveKind.TRAINING_SIZE:
        return list(learning_curve.select_training_sizes(problem.training_size))
    if kind is CurveKind.LAMBDA:
        return list(LAMBDA_GRIDS[settings.lambda_grid or _get_default_lambda_grid(problem)])
    if is_network(settings):
        return sorted({*HIDDEN_UNIT_COUNTS, settings.hidden_unit_count})
    return sorted({*range(1, problem.max_degree + 1), settings.degree})


def _schedule_points(problem: CurveProblem, settings: CurveSettings) -> list[CurvePoint]:
    """Interleave the points of the three curves, so that all grow while the sweep runs."""
    curves = [
        [CurvePoint(kind, value) for value in list_curve_values(problem, settings, kind)]
        for kind in CurveKind
    ]
    return [point for point in chain(*zip_longest(*curves)) if point is not None]


def _get_model_at(settings: CurveSettings, point: CurvePoint) -> ModelSpec:
    model = ModelSpec.from_settings(settings)
    if point.kind is CurveKind.TRAINING_SIZE:
        return model
    if point.kind is CurveKind.LAMBDA:
        return model._replace(lam=point.value)
    if is_network(settings):
        return model._replace(hidden=int(point.value))
    return model._replace(degree=int(point.value))


def _get_training_size_at(problem: CurveProblem, point: CurvePoint) -> int:
    return int(point.value) if point.kind is CurveKind.TRAINING_SIZE else problem.training_size


def select_curve(state: CurveState, kind: CurveKind) -> list[CurveMeasurement]:
    """Return the measurements of the curve `kind`, in ascending order of their values."""
    return [measurement for measurement in state if measurement.kind is kind]


def find_best_measurement(state: CurveState, kind: CurveKind) -> CurveMeasurement | None:
    """Return the first measurement of the curve `kind` with the lowest validation error, if it has any."""
    return min(select_curve(state, kind), key=lambda measurement: measurement.validation_error, default=None)


def _tabulate_curve(state: CurveState, kind: CurveKind, value_key: str) -> dict[str, list[float]]:
    curve = select_curve(state, kind)
    if not curve:
        return {}
    return {
        value_key: [measurement.value for measurement in curve],
        "train": [measurement.mean_errors[TRAIN] for measurement in curve],
        "validation": [measurement.validation_error for measurement in curve],
    }


class DiagnosticCurvesScene(Scene[CurveSettings, CurveProblem, CurveState, CurvePlotData]):
    """Each step measures one more point of one of the three curves."""

    info = SceneInfo(
        title=msg("Curves"),
        question=msg("Is the trouble bias, or variance?"),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.diagnostics.curves_view:DiagnosticCurvesView",
    )
    settings_class = CurveSettings
    data_requirements = DataRequirements(
        ("dam", "curve", "plots", "ames-sample", "microchips", "moons", "circles", "penguin-bills"),
        is_classification=None,
        has_test_set=True,
    )
    dataset_defaults = {
        "dam": {"degree": 6, "lambda": 0.3},
        "curve": {"size": 60, "noise": 0.3, "degree": 5},
        "plots": {"size": 60, "degree": 3},
        "microchips": {"degree": 3, "lambda": 0.3, "size": 200},
        "moons": {"degree": 4, "lambda": 0.1},
        "circles": {"degree": 2, "lambda": 0.3},
        "penguin-bills": {"lambda": 0.3},
    }
    result_keys = (
        "best_lambda",
        "best_degree",
        "test_cost",
        "learning_curve",
        "size_curve",
        "lambda_curve",
        "best_hidden",
    )

    def prepare_problem(self, dataset: Dataset, settings: CurveSettings) -> CurveProblem:
        require_validation_rows(dataset)
        return CurveProblem(dataset, settings.seed)

    def get_preparation_notes(self, problem: CurveProblem) -> tuple[Message, ...]:
        return describe_power_centre(problem.dataset, get_power_centre(problem.dataset, 2))

    def get_setting_hints(self, problem: CurveProblem, settings: CurveSettings) -> Mapping[str, SettingHint]:
        label = msg("Logistic regression") if problem.dataset.class_names else msg("Polynomial regression")
        return {
            "model": SettingHint(options={**MODEL.options, "polynomial": label}),
            "ladder": SettingHint(auto_value=_get_default_lambda_grid(problem)),
            "resamples": SettingHint(auto_value=_get_resample_count(settings)),
        }

    def get_max_step_count(self, problem: CurveProblem, settings: CurveSettings) -> int:
        return len(_schedule_points(problem, settings)) - 1

    def create_initial_state(
        self, problem: CurveProblem, settings: CurveSettings, previous: CurveState | None
    ) -> CurveState:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: CurveProblem, settings: CurveSettings, state: CurveState
    ) -> Iterator[CurveState]:
        model = ModelSpec.from_settings(settings)
        fitter = problem.get_fitter(model)
        is_logistic = bool(problem.dataset.class_names) and is_polynomial(settings)
        warm_start = problem.fit_model(model) if is_logistic else None
        for point in _schedule_points(problem, settings)[len(state) :]:
            size = _get_training_size_at(problem, point)
            subsets = learning_curve.sample_subsets(
                problem.training_size, size, _get_resample_count(settings), settings.seed
            )
            errors = learning_curve.compute_errors(
                fitter, _get_model_at(settings, point), subsets, warm_start
            )
            state = (*state, CurveMeasurement(point.kind, point.value, errors))
            yield state

    def compute_plot_data(
        self, problem: CurveProblem, settings: CurveSettings, state: CurveState
    ) -> CurvePlotData:
        """Fit the model at the curve point nearest to `selected_point`, or else that of the settings."""
        model = ModelSpec.from_settings(settings)
        if settings.selected_point is None:
            return CurvePlotData(problem.fit_model(model), problem.training_size, None)
        requested_kind, requested_value = settings.selected_point
        kind = CurveKind(int(min(max(requested_kind, min(CurveKind)), max(CurveKind))))
        values = list_curve_values(problem, settings, kind)
        point = CurvePoint(kind, min(values, key=lambda value: abs(value - requested_value)))
        size = _get_training_size_at(problem, point)
        fit = problem.get_fitter(model).fit(_get_model_at(settings, point), size)
        return CurvePlotData(fit, size, point)

    def compute_results(
        self, problem: CurveProblem, settings: CurveSettings, state: CurveState
    ) -> Mapping[str, Any]:
        model = ModelSpec.from_settings(settings)
        size_key = "hidden" if is_network(settings) else "degree"
        best_size = find_best_measurement(state, CurveKind.MODEL_SIZE)
        best_lambda = find_best_measurement(state, CurveKind.LAMBDA)
        test_cost = None
        if best_lambda is not None:
            best_fit = problem.get_fitter(model).fit(model._replace(lam=best_lambda.value))
            test_cost = best_fit.compute_cost(TEST)
        return {
            "best_lambda": best_lambda.value if best_lambda else None,
            "best_degree": None,  # a network reports this key too; a polynomial replaces it on the next line
            f"best_{size_key}": best_size.value if best_size else None,
            "test_cost": test_cost,
            "learning_curve": _tabulate_curve(state, CurveKind.TRAINING_SIZE, "m"),
            "size_curve": _tabulate_curve(state, CurveKind.MODEL_SIZE, size_key),
            "lambda_curve": _tabulate_curve(state, CurveKind.LAMBDA, "lambda"),
        }

    def diagnose_run(self, result: RunResult[CurveSettings, CurveProblem, CurveState]) -> list[Finding]:
        return diagnose_data(result) + diagnose_batch_model(result.dataset, result.settings)
