"""The precision and recall scene, against scikit-learn."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from mlgui.runtime.run import Run
from tests.support.builders import compute_results, create_array_data, create_experiment, write_csv


@given(st.integers(0, 10**6), st.integers(2, 200), st.floats(0, 1), st.sampled_from([1, 3]))
def test_metrics_match_scikit_learn(seed, m, threshold, decimals):
    rng = np.random.default_rng(seed)
    y = np.append([0, 1], rng.random(m) < rng.random())
    score = (0.3 * y + 0.7 * rng.random(len(y))).round(decimals)  # with ties
    threshold = round(threshold, 1)
    experiment = create_experiment(
        "metrics", create_array_data(score[:, None], y), threshold=threshold, holdout=0
    )
    actual = Run(experiment).advance().get_result().compute_results()
    predicted = score >= threshold
    *expected, _ = metrics.precision_recall_fscore_support(
        y, predicted, average="binary", zero_division=np.nan
    )
    assert [actual[name] for name in ("precision", "recall", "f1")] == approx(expected, nan_ok=True)
    assert [actual["accuracy"], actual["roc_area"]] == approx(
        [metrics.accuracy_score(y, predicted), metrics.roc_auc_score(y, score)]
    )
    tn, fp, fn, tp = metrics.confusion_matrix(y, predicted).ravel()
    assert actual["confusion"] == {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
    P, R, _ = metrics.precision_recall_curve(y, score)
    assert actual["validation_f1"] == approx(np.max(2 * P * R / (P + R + 1e-15)))


def test_constant_baselines_on_skewed_classes_give_expected_metrics():
    actual = compute_results("metrics", skew=0.005)
    assert actual["always_0"] == {
        "precision": None,
        "recall": 0,
        "f1": 0,
        "accuracy": approx(0.995, abs=1e-4),
    }
    assert (actual["always_1"]["precision"], actual["always_1"]["recall"]) == approx((0.005, 1), abs=1e-4)


@pytest.mark.parametrize(
    "header, row_template",
    [
        ("score,label", "{score},{y}"),
        ("label,score", "{y},{score}"),
        ("id,y_true,y_pred,y_prob", "{index},{y},0,{score}"),
        ("p,truth", "{score},{class_name}"),
    ],
)
def test_score_files_are_read_in_common_column_layouts(header, row_template, tmp_path):
    pairs = [(0.9, 1), (0.8, 0), (0.7, 1), (0.6, 1), (0.4, 1), (0.3, 1), (0.2, 0), (0.1, 0)]
    lines = [
        row_template.format(index=index, score=score, y=y, class_name="fraud" if y else "ok")
        for index, (score, y) in enumerate(pairs)
    ]
    actual = compute_results("metrics", write_csv(tmp_path, "\n".join([header, *lines])))
    assert (actual["precision"], actual["recall"]) == (3 / 4, 3 / 5)


def test_best_threshold_ignores_test_labels():
    problem = Run(create_experiment("metrics", "cancer")).advance().problem
    flipped_test_labels = replace(problem, is_positive=problem.is_positive ^ problem.is_test)
    assert flipped_test_labels.best_threshold == problem.best_threshold
