"""The spam topic against scikit-learn and exercise 6."""

import re

import numpy as np
import pytest
from pytest import approx
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from mlgui.contract.data_selection import DataSelection
from mlgui.data.table import Column, Table, make_text_column
from mlgui.engine.features import bag_of_words
from mlgui.runtime.run import Run
from tests.support.builders import compute_results, create_array_data, create_experiment


def test_mean_f1_over_seeds_reaches_target():
    assert np.mean([compute_results("spam", seed=seed)["f1"] for seed in range(6)]) >= 0.93


@pytest.mark.slow
def test_linear_svm_matches_exercise_6(course):
    directory = course / "ex6"
    run = Run(create_experiment("spam", directory / "spamTrain.mat", model="svm", C=0.1)).advance()
    actual = run.get_result().compute_results()
    assert (actual["train_accuracy"], actual["test_accuracy"]) == approx((0.99825, 0.989))
    largest_weights = {"our": 0.501, "click": 0.466, "remov": 0.423, "guarante": 0.384, "visit": 0.368}
    assert dict([*actual["heaviest_words"].items()][:5]) == approx(largest_weights, abs=1e-3)
    samples = [
        run.scene.compute_results(
            run.problem,
            run.settings.with_changes({"message": (directory / f"{name}.txt").read_text()}),
            run.get_result().final_state,
        )["message"]
        for name in ("emailSample1", "emailSample2", "spamSample1", "spamSample2")
    ]
    assert [sample["spam"] for sample in samples] == [False, False, True, True]
    indices = samples[0]["word_indices"]
    assert (actual["words"], len(indices), len(set(indices)), indices[:5]) == (
        1899,
        53,
        45,
        [86, 916, 794, 1077, 883],
    )


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_sparse_classifiers_match_scikit_learn(model):
    rng = np.random.default_rng(0)
    X = (rng.random((300, 40)) < 0.15).astype(float)
    y = X @ rng.normal(size=40) + rng.normal(0, 0.5, 300) > 0
    experiment = create_experiment("spam", create_array_data(X, y), model=model, C=0.5, lam=2, holdout=0)
    theta = Run(experiment).advance().get_result().final_state.theta
    reference = (
        SVC(C=0.5, kernel="linear", tol=1e-6) if model == "svm" else LogisticRegression(alpha=2, tol=1e-9)
    ).fit(X, y)
    assert theta == approx(np.append(reference.intercept_, reference.coef_), abs=0.01)


def test_other_columns_are_used_when_text_is_uninformative():
    y = np.arange(200) % 2
    columns = (
        Column("id", y * 1000.0 + np.arange(200)),
        make_text_column("sender", ["a@bad" if is_spam else "b@good" for is_spam in y]),
        make_text_column("text", ["the very same words each time"] * 200),
        make_text_column("label", ["junk" if is_spam else "fine" for is_spam in y]),
    )
    data = DataSelection(file="mail", table=Table(columns))
    assert compute_results("spam", data)["test_accuracy"] == 1
    assert compute_results("spam", data, other_columns=False)["test_accuracy"] < 0.7


@pytest.mark.slow
def test_ablation_errors_equal_those_of_separate_fits():
    (_, *ablations) = compute_results("spam", scene="switches")["tried"]
    for ablation in (ablations[1], ablations[-6]):
        assert (
            ablation["validation_error"] == compute_results("spam", **ablation["change"])["validation_error"]
        )


def test_bundled_messages_are_distinct_and_have_no_real_phone_number():
    texts = Run(create_experiment("spam")).advance().dataset.table.columns[0]
    assert len(texts.levels) == len(texts.values) > 4000
    numbers = {number for text in texts.levels for number in re.findall(r"\d{7,}", text)}
    assert numbers and all(number in "07700900" + "0" * 30 for number in numbers)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}, {"stemming": False, "case": True, "punctuation": True}])
def test_corpus_vectors_equal_those_of_messages_processed_separately(settings):
    run = Run(create_experiment("spam", vocabulary=500, **settings)).advance()
    options, vocabulary, theta, z = run.get_result().final_state

    def extract_words(text):
        return bag_of_words.stem_words(bag_of_words.normalise_text(text, options), options)

    reference = CountVectorizer(analyzer=extract_words, binary=True)
    X = reference.fit_transform(map(run.problem.get_text, range(len(z))))
    most_frequent = np.argsort(-X[run.dataset.training_mask].sum(axis=0).A1, kind="stable")[:500]
    assert list(vocabulary) == list(reference.get_feature_names_out()[most_frequent])
    assert z == approx(theta[0] + X[:, most_frequent] @ theta[1:])
