"""The cost that a network can reach, and the search for settings that reach it.

J has no known minimum, so the baseline is the same network trained by L-BFGS from several default
initialisations. A candidate fix succeeds if the baseline does not outperform a rerun with it.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import iterate_cancellable
from mlgui.contract.termination import RunStatus
from mlgui.diagnosis.convergence import Fix, find_fix
from mlgui.models.network_training import TrainingState
from mlgui.topics.network.problem import NetworkProblem, PlaygroundResult, create_initial_weights
from mlgui.topics.network.settings import PlaygroundSettings

DEFAULT_INITIALISATION: Fix = {"init": "random", "init_range": None, "weights": None}
BASELINE_CHANGES: Fix = {**DEFAULT_INITIALISATION, "solver": "lbfgs", "scaling": "standard", "bug": "none"}
BASELINE_ITERATIONS = 100
BASELINE_WEIGHT_SEEDS = (1, 2, 3)
MARGIN_FRACTION = 0.15  # of the cost of the best constant prediction
MIN_HOLDOUT_COUNT = 20  # rows, for the holdout cost to be compared
LONG_RUN_FACTOR = 4  # times the default number of iterations


def prepare_baseline_problem(result: PlaygroundResult) -> NetworkProblem:
    """Return the problem of `result` with the baseline's feature scaling."""
    settings = result.settings.with_changes(BASELINE_CHANGES)
    return NetworkProblem.from_dataset(result.dataset, settings.input_terms, settings.scaling)


def iterate_training(problem: NetworkProblem, settings: PlaygroundSettings) -> Iterator[TrainingState]:
    """Yield the initial state and up to `settings.iterations` more, with no convergence test."""
    trainer = problem.create_trainer(settings)
    initial_state = trainer.create_state(create_initial_weights(trainer.objective.network, settings))
    yield initial_state
    yield from islice(iterate_cancellable(trainer.iterate_epochs(initial_state)), settings.iterations)


def _compute_constant_prediction_cost(problem: NetworkProblem) -> float:
    """Return J for predicting the mean: half the variance of the standardised y, or the outputs' entropy."""
    if problem.labels is None:
        return 0.5
    fractions: Array = problem.training_set.Y.mean(axis=0)
    return -float(fractions @ np.log(fractions) + (1 - fractions) @ np.log1p(-fractions))


class TrainingBaseline:
    """The costs that L-BFGS reaches with the architecture and the λ of `result`."""

    def __init__(self, result: PlaygroundResult) -> None:
        problem = prepare_baseline_problem(result)
        settings = result.settings.with_changes(BASELINE_CHANGES | {"iterations": BASELINE_ITERATIONS})
        costs_by_seed: dict[int, Array] = {}
        for weight_seed in BASELINE_WEIGHT_SEEDS:
            states = iterate_training(problem, settings.with_changes({"start": weight_seed}))
            costs_by_seed[weight_seed] = np.array([(state.cost, state.holdout_cost) for state in states])
        self._result = result
        self._costs: Array = np.vstack([*costs_by_seed.values()])  # (state count, 2): training, holdout
        self._margin = MARGIN_FRACTION * _compute_constant_prediction_cost(problem)
        self._has_holdout_set = len(problem.holdout_set.X) >= MIN_HOLDOUT_COUNT
        self._best_weight_seed = min(costs_by_seed, key=lambda seed: costs_by_seed[seed][-1, 0])
        self.cost = float(costs_by_seed[self._best_weight_seed][-1, 0])

    def outperforms(self, state: TrainingState) -> bool:
        """Return whether any baseline state has a lower cost than `state`, by the margin.

        The holdout cost must be lower too, or overfitting would count as an improvement.
        """
        is_lower: Array = ~(self._costs + self._margin >= (state.cost, state.holdout_cost))  # true for NaN
        return bool((is_lower.all(axis=1) if self._has_holdout_set else is_lower[:, 0]).any())

    def find_smallest_fix(self, required_changes: Fix) -> Fix:
        """Return the first fix that includes `required_changes` and comes within the baseline's margin.

        If no candidate does, return the baseline's own settings.
        """
        result = self._result
        settings = result.settings.with_changes(required_changes)
        resets = self._list_resets(settings)
        all_resets = {key: value for reset in resets for key, value in reset.items()}
        alpha = result.problem.get_default_alpha(settings)
        long_run_iterations = max(settings.iterations, LONG_RUN_FACTOR * result.default_settings.iterations)
        candidates: list[Fix] = [
            {},
            *resets,
            all_resets,
            all_resets | {"alpha": alpha / 4},
            all_resets | {"alpha": 3 * alpha},
            all_resets | {"iterations": long_run_iterations},
            all_resets | {"start": self._best_weight_seed},
        ]
        fix = find_fix(
            result.settings.to_dict(),
            [required_changes | candidate for candidate in candidates],
            self._run_trial,
            allow_empty=bool(required_changes),
        )
        if fix is not None:
            return fix
        best_run = {
            "start": self._best_weight_seed,
            "iterations": max(BASELINE_ITERATIONS, settings.iterations),
        }
        return result.settings.select_changes(required_changes | all_resets | BASELINE_CHANGES | best_run)

    def _list_resets(self, settings: PlaygroundSettings) -> list[Fix]:
        """Return a change back to the default for each of `settings` that may be impeding training."""
        defaults = self._result.default_settings
        resets: list[Fix] = [
            DEFAULT_INITIALISATION,
            {"scaling": "standard"},
            {"alpha": self._result.problem.get_default_alpha(settings)} if settings.alpha else {},
            {"tolerance": min(defaults.tolerance, settings.tolerance)},
            {"iterations": max(defaults.iterations, settings.iterations)},
            {"batch_size": None},
        ]
        return [reset for reset in resets if settings.select_changes(reset)]

    def _run_trial(self, fix: Fix) -> Fix | None:
        trial = self._result.rerun_with(fix)
        has_failed = trial.termination.status is RunStatus.DIVERGED or self.outperforms(trial.final_state)
        return None if has_failed else fix
