"""Linear regression on chosen functions of x: how they extrapolate, and why they need scaling."""

from collections.abc import Callable, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene import Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import MultiChoiceSetting
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements, require_training_rows
from mlgui.engine.accelerated.least_squares import reduce_by_qr, solve_ridge_stably
from mlgui.engine.features.scaling import fit_scaler
from mlgui.engine.linear_regression import prepend_ones
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.objective import evaluate_objective
from mlgui.models.polynomial_degree import check_degree
from mlgui.models.power_centre import get_power_centre


class FeatureTerm(NamedTuple):
    label: str
    latex: str
    function: Callable[[Array], Array]
    degree: int = 0  # 0 if it is not a power of x


TERMS = {
    "x": FeatureTerm("x", "x", np.positive, degree=1),
    "x^2": FeatureTerm("x²", "x^2", np.square, degree=2),
    "x^3": FeatureTerm("x³", "x^3", lambda x: x**3, degree=3),
    "sqrt": FeatureTerm("√x", r"\sqrt{x}", np.sqrt),
    "log": FeatureTerm("log x", r"\log x", np.log),
}
DESCENT_STEP_COUNT = 150
ALPHA_FACTOR = 1.5  # α times the largest curvature of J; gradient descent is stable below 2


class FeatureChoiceSettings(SceneSettings):
    terms = MultiChoiceSetting(
        key="terms",
        label=msg("Features"),
        help=msg("What the straight-line fit is given, each made from x."),
        default=("x", "x^2"),
        options={key: term.label for key, term in TERMS.items()},
    )
    holdout = shared_settings.HOLDOUT


class TermModel(NamedTuple):
    """h(x) = θ₀ + Σⱼ θⱼ fⱼ(x), where the fⱼ are `terms`."""

    terms: tuple[str, ...]  # keys of `TERMS`
    theta: Array
    centre: float

    def predict(self, x: Array) -> Array:
        """Return h at `x` (m,). It is NaN or infinite where a term is undefined."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.asarray(self.theta[0] + _evaluate_terms(self.terms, x, self.centre) @ self.theta[1:])

    def compute_cost(self, dataset: Dataset, mask: Array) -> float:
        """Return J on the rows that `mask` selects, or NaN if there are none."""
        if not mask.any():
            return np.nan
        errors = self.predict(dataset.X[mask, 0]) - dataset.y[mask]
        return float(np.mean(errors**2) / 2)


class FeatureChoicePlotData(NamedTuple):
    feature_ranges: Array  # max − min of each term on the training rows
    unscaled_costs: Array  # J at each step of gradient descent
    standardised_costs: Array
    alternative: TermModel | None  # x with √x, or with x² if √x is chosen; None if any x < 0


def _evaluate_terms(terms: tuple[str, ...], x: Array, centre: float) -> Array:
    """Return the features (m, len(terms)). Powers are of x − `centre`, and the other terms are of x."""
    return np.column_stack([TERMS[key].function(x - centre if TERMS[key].degree else x) for key in terms])


def _fit_terms(dataset: Dataset, terms: tuple[str, ...]) -> TermModel:
    is_nonlinear = any(TERMS[key].degree > 1 for key in terms)
    centre = float(get_power_centre(dataset, 2 if is_nonlinear else 1)[0])
    X = prepend_ones(_evaluate_terms(terms, dataset.X_train[:, 0], centre))
    return TermModel(terms, solve_ridge_stably(X, dataset.y_train[:, None], 0)[:, 0], centre)


def _compute_descent_costs(features: Array, y: Array, scaling: str) -> Array:
    """Return J at steps 0 to `DESCENT_STEP_COUNT` of gradient descent, with a stable α for `scaling`."""
    objective = reduce_by_qr(fit_scaler(features, scaling).build_design_matrix(features), y)
    initial = evaluate_objective(objective, np.zeros(features.shape[1] + 1))
    alpha = ALPHA_FACTOR / objective.compute_curvatures()[0]
    iterates = iterate_cancellable(iterate_gradient_descent(objective, initial, alpha))
    return np.array([iterate.cost for iterate in (initial, *islice(iterates, DESCENT_STEP_COUNT))])


class FeatureChoiceScene(Scene[FeatureChoiceSettings, Dataset, TermModel, FeatureChoicePlotData]):
    info = SceneInfo(
        title=msg("Pick features"),
        question=msg("Which features suit the shape of the data?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.polynomial.features_view:FeatureChoiceView",
    )
    settings_class = FeatureChoiceSettings
    data_requirements = DataRequirements(("plots", "ames-sample", "curve"), feature_count=1)
    result_keys = ("train_cost", "test_cost", "theta", "centre")

    def prepare_problem(self, dataset: Dataset, settings: FeatureChoiceSettings) -> Dataset:
        require_training_rows(dataset)
        check_degree(dataset, max(term.degree for term in TERMS.values()))
        return dataset

    def create_initial_state(
        self, problem: Dataset, settings: FeatureChoiceSettings, previous: TermModel | None
    ) -> TermModel:
        min_x = float(problem.X.min())
        for key in settings.terms:
            if (key == "sqrt" and min_x < 0) or (key == "log" and min_x <= 0):
                raise InputError(
                    msg("{term} is undefined at x = {least}.", term=TERMS[key].label, least=min_x)
                )
        return _fit_terms(problem, settings.terms)

    def compute_plot_data(
        self, problem: Dataset, settings: FeatureChoiceSettings, state: TermModel
    ) -> FeatureChoicePlotData:
        features = _evaluate_terms(state.terms, problem.X_train[:, 0], state.centre)
        alternative_terms = ("x", "x^2" if "sqrt" in state.terms else "sqrt")
        return FeatureChoicePlotData(
            feature_ranges=np.ptp(features, axis=0),
            unscaled_costs=_compute_descent_costs(features, problem.y_train, "none"),
            standardised_costs=_compute_descent_costs(features, problem.y_train, "standard"),
            alternative=_fit_terms(problem, alternative_terms) if problem.X.min() >= 0 else None,
        )

    def compute_results(
        self, problem: Dataset, settings: FeatureChoiceSettings, state: TermModel
    ) -> Mapping[str, Any]:
        return {
            "train_cost": state.compute_cost(problem, problem.training_mask),
            "test_cost": state.compute_cost(problem, ~problem.training_mask),
            "theta": state.theta,
            "centre": [state.centre],
        }
