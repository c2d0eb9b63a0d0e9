"""Learning and validation curves, and the spam classifier, against scikit-learn's."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from benchmarks.common import SIZES, make_ring_data, make_sine_data
from benchmarks.engine import compare_with_peer
from benchmarks.experiments import create_array_experiment
from mlgui.data.table import VALIDATION
from mlgui.runtime.experiment import Experiment
from mlgui.topics import find_scene
from mlgui.topics.diagnostics.curves import CurveKind, list_curve_values

RESAMPLE_COUNT = 10
MIN_CLASSIFICATION_SIZE = 16  # a smaller subset may have one class only, which scikit-learn refuses


def benchmark_curves(m, seed, is_classification):
    X, y = (make_ring_data if is_classification else make_sine_data)(m, seed)
    experiment = create_array_experiment(
        "diagnostics", "curves", X, y, degree=4, resamples=RESAMPLE_COUNT, **{"lambda": 1}
    )

    def run_peer(snapshot):
        split = (
            np.flatnonzero(snapshot.dataset.training_mask),
            np.flatnonzero(snapshot.dataset.split_labels == VALIDATION),
        )
        sizes, degrees, lambdas = (
            list_curve_values(snapshot.problem, snapshot.settings, kind) for kind in CurveKind
        )
        estimator = LogisticRegression(solver="newton-cholesky") if is_classification else Ridge()
        model = make_pipeline(PolynomialFeatures(4, include_bias=False), StandardScaler(), estimator)
        scoring = "neg_log_loss" if is_classification else "neg_mean_squared_error"
        if is_classification:
            sizes = [size for size in sizes if size >= MIN_CLASSIFICATION_SIZE]
        learning_curve(
            model,
            X,
            y,
            train_sizes=sizes,
            cv=[split] * RESAMPLE_COUNT,
            shuffle=True,
            random_state=seed,
            scoring=scoring,
        )
        penalty_grid = (
            ("logisticregression__C", [1 / (lam or 1e-6) for lam in lambdas])
            if is_classification
            else ("ridge__alpha", lambdas)
        )
        for name, values in (("polynomialfeatures__degree", degrees), penalty_grid):
            _, validation_scores = validation_curve(
                model, X, y, param_name=name, param_range=values, cv=[split], scoring=scoring
            )
        # The last curve is that of λ. Its first value, 0, is left out; J is half the squared error.
        return -validation_scores[1:].mean() / (1 if is_classification else 2)

    def measure_quality(results, error):
        return np.mean(results["lambda_curve"]["validation"][1:]), error

    name = f"diagnostics, {'logistic' if is_classification else 'polynomial'}, three curves, m={m}"
    return compare_with_peer(name, experiment, run_peer, measure_quality, relative_tolerance=0.01)


def benchmark_spam(seed):
    def run_peer(snapshot):
        corpus = snapshot.problem
        training_mask = snapshot.dataset.training_mask
        texts = np.array([corpus.get_text(row) for row in range(len(training_mask))], object)
        vectoriser = CountVectorizer(binary=True, max_features=3000)
        model = make_pipeline(vectoriser, LogisticRegression(alpha=0.1, solver="liblinear")).fit(
            texts[training_mask], corpus.is_spam[training_mask]
        )
        return np.mean((model.predict(texts) == corpus.is_spam)[~training_mask])

    experiment = Experiment.from_scene(find_scene("spam", "fit"), seed=seed, stemming=False)
    return compare_with_peer(
        "spam, from text to verdicts",
        experiment,
        run_peer,
        lambda results, accuracy: (results["test_accuracy"], accuracy),
        relative_tolerance=0.02,
    )


def run_benchmarks(seed):
    """Yield the report row of each benchmark."""
    for is_classification in (False, True):
        for m in SIZES:
            yield benchmark_curves(m, seed, is_classification)
    yield benchmark_spam(seed)
