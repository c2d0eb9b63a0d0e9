"""The time that a network takes to reach the same J as scikit-learn's MLPClassifier."""

import warnings
from itertools import islice

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.common import make_report_row, make_ring_data, measure_median_time_ms
from benchmarks.experiments import create_array_experiment
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.run import Run
from mlgui.topics import find_scene

MAX_EPOCH_RATIO = 20  # mlgui may take up to this multiple of scikit-learn's `max_iter`
ADAM_OPTIONS = {"solver": "adam", "learning_rate_init": 0.005, "n_iter_no_change": 1000}


def measure_time_to_cost(name, experiment, seed_count=9, **options):
    """Return a row that compares the times to reach the median final J of MLPClassifier(**`options`).

    MLPClassifier gets the same inputs and one-hot targets, which give it a sigmoid for each class and so the
    same J. The time depends on the initial weights, so each side takes the median over `seed_count` seeds.
    """
    run = Run(experiment.with_settings({"iterations": 0})).advance()
    objective = run.scene.create_trainer(run.problem, run.settings).objective
    X = objective.X
    Y = objective.Y.squeeze().astype(int)
    # MLPClassifier divides its penalty by the batch size, and mlgui divides it by m.
    penalty = objective.lam * options.get("batch_size", len(X)) / len(X)

    def fit_reference(repeat_index):
        model = MLPClassifier(
            objective.network.layer_sizes[1:-1],
            alpha=penalty,
            random_state=repeat_index % seed_count,
            tol=0,
            **options,
        )
        with warnings.catch_warnings(action="ignore"):
            return model.fit(X, Y)

    def compute_reference_cost(model):
        layers = zip(model.intercepts_, model.coefs_, strict=True)
        theta = np.concatenate([np.vstack(layer).ravel() for layer in layers])
        return objective.compute_cost(theta.astype(X.dtype))

    target_cost = np.median([compute_reference_cost(fit_reference(seed)) for seed in range(seed_count)])

    def train_to_target(repeat_index):
        settings = run.settings.with_changes({"seed": repeat_index % seed_count})
        states = run.scene.iterate_from_start(run.problem, settings)
        max_epoch_count = MAX_EPOCH_RATIO * options["max_iter"]
        next(state for state in islice(states, max_epoch_count) if state.cost <= target_cost)

    mlgui_ms = measure_median_time_ms(train_to_target, repeats=seed_count, budget=60)
    reference_ms = measure_median_time_ms(fit_reference, repeats=seed_count, budget=60)
    label = f"engine: {name}, to J = {target_cost:.3f}"
    return make_report_row(label, mlgui_ms, "scikit-learn", reference_ms)


def run_benchmarks(seed):
    digits = Experiment.from_scene(find_scene("digits", "fit"), seed=seed, race=False, holdout=0)
    yield measure_time_to_cost(
        "digits, 400-25-10, L-BFGS", digits, seed_count=3, activation="logistic", solver="lbfgs", max_iter=100
    )
    yield measure_time_to_cost(
        "digits, 400-100-10, Adam",
        digits.with_settings({"solver": "adam", "hidden": 100, "activation": "relu"}),
        seed_count=3,
        max_iter=15,
        batch_size=100,
        **ADAM_OPTIONS,
    )
    for m in (200, 2000):
        small_network = create_array_experiment(
            "network",
            "fit",
            *make_ring_data(m, seed),
            hidden=(8, 8),
            activation="tanh",
            holdout=0,
            **{"lambda": 0.3},
        )
        yield measure_time_to_cost(
            f"network, 2-8-8-1, L-BFGS, m={m}",
            small_network.with_settings({"solver": "lbfgs"}),
            activation="tanh",
            solver="lbfgs",
            max_iter=50,
        )
        yield measure_time_to_cost(
            f"network, 2-8-8-1, Adam, m={m}",
            small_network.with_settings({"solver": "adam", "alpha": 0.005, "batch_size": 20}),
            activation="tanh",
            max_iter=40,
            batch_size=20,
            **ADAM_OPTIONS,
        )
