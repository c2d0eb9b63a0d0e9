"""Defaults and findings on the columns of real tables: years, markers, leaks, noise and Japanese text."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers.dispatch import read_table
from mlgui.models.decision_regions import FeaturePlane
from mlgui.plots.overplotting import iterate_layers, offset_classes
from mlgui.runtime.report import run_and_report, run_to_completion
from tests.support.builders import create_array_data, create_experiment, get_finding_codes

TABLES = Path(__file__).parents[1] / "samples" / "tables"


def apply_first_fix(experiment):
    """Return the first finding, and the codes that remain after its fix."""
    finding = run_and_report(experiment)["findings"][0]
    return finding, get_finding_codes(run_and_report(experiment.with_settings(finding["fix"])))


@pytest.mark.parametrize("topic", ["descent", "polynomial", "kmeans"])
def test_missing_marker_is_named_and_fixed(topic):
    finding, remaining = apply_first_fix(create_experiment(topic, TABLES / "sentinel.csv"))
    assert (finding["code"], finding["fix"]) == ("missing-marker", {"missing": ["-200"]})
    assert "−200" in finding["message"] and "missing-marker" not in remaining


@pytest.mark.parametrize(
    "value, count, is_marker", [(-999, 1, True), (9999, 4, True), (-100, 4, False), (999, 4, False)]
)
def test_missing_marker_is_reported_only_when_far_from_other_values(value, count, is_marker):
    X = np.random.default_rng(0).uniform(-99, 990, (80, 1)) / (100 if is_marker else 1)
    X[:count] = value
    assert (
        "missing-marker"
        in get_finding_codes(
            run_and_report(create_experiment("descent", create_array_data(X, np.arange(80))))
        )
    ) == is_marker


@pytest.mark.slow
@pytest.mark.parametrize("topic", ["logistic", "svm", "network", "descent"])
def test_leakage_is_named_and_fixed(topic):
    X = np.random.default_rng(0).normal(size=(200, 4))
    latent = X[:, 0] + X[:, 1] + X[:, 3]
    X[:, 2] = np.exp(latent / 4)
    y = latent if topic == "descent" else latent > 0
    finding, remaining = apply_first_fix(create_experiment(topic, create_array_data(X, y)))
    assert (finding["code"], finding["fix"], remaining) == ("leakage", {"exclude": ["x3"]}, [])


@pytest.mark.parametrize("separation, is_leak", [(0, True), (0.4, False)])
def test_one_of_two_features_leaks_unless_classes_are_clusters(separation, is_leak):
    X = np.random.default_rng(0).normal(size=(400, 2))
    y = X[:, 0] > 0
    X[:, 0] += separation * y
    assert (
        "leakage" in get_finding_codes(run_and_report(create_experiment("logistic", create_array_data(X, y))))
    ) == is_leak


@pytest.mark.parametrize("fraction, fix", [(0.3, {"gaps": "fill"}), (0.7, {"exclude": ["x2"]})])
def test_rows_dropped_is_named_and_fixed(fraction, fix):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 3))
    y = X.sum(axis=1) + rng.normal(size=200)
    X[: int(200 * fraction), 1] = np.nan
    finding, remaining = apply_first_fix(create_experiment("descent", create_array_data(X, y)))
    assert (finding["code"], finding["fix"], remaining) == ("rows-dropped", fix, [])


@pytest.mark.slow
@pytest.mark.parametrize("topic", ["logistic", "svm", "network", "descent", "polynomial"])
def test_pure_noise_is_no_better_than_baseline(topic):
    rng = np.random.default_rng(1)
    y = rng.normal(size=300) if topic in ("descent", "polynomial") else rng.integers(0, 2, 300)
    assert "no-better-than-baseline" in get_finding_codes(
        run_and_report(create_experiment(topic, create_array_data(rng.normal(size=(300, 3)), y)))
    )


@pytest.mark.slow
def test_wide_table_that_is_memorised_has_findings():
    rng = np.random.default_rng(0)
    report = run_and_report(
        create_experiment("logistic", create_array_data(rng.normal(size=(200, 3000)), np.arange(200) % 2))
    )
    assert (report["results"]["train_accuracy"], report["results"]["test_accuracy"] < 0.65) == (1, True)
    assert "high-variance" in get_finding_codes(report)


@pytest.mark.slow
def test_network_with_large_validation_cost_has_finding(course):
    table = read_table(course.parent / "files" / "labor.arff", fill=True)
    numeric_names = tuple(column.name for column in table.columns if column.kind == "number")
    report = run_and_report(
        create_experiment("network", DataSelection(file="labor", table=table, x=numeric_names))
    )
    assert report["results"]["test_cost"] > 20 * report["results"]["cost"]
    assert "high-variance" in get_finding_codes(report)


@pytest.mark.parametrize("lam", [0, 0.01])
@pytest.mark.parametrize("degree", [1, 5, 12])
@pytest.mark.parametrize("offset", [0, 50, 2000, 1.7e9])
def test_reported_polynomial_reproduces_reported_cost(offset, degree, lam):
    x = offset + np.linspace(0, 20, 80)
    y = np.sin(x - offset) + np.random.default_rng(0).normal(0, 0.1, 80)
    report = run_and_report(
        create_experiment("polynomial", create_array_data(x[:, None], y), degree=degree, lam=lam, holdout=0),
        with_findings=False,
    )
    results = report["results"]
    h = np.polynomial.Polynomial(results["theta"])(x - results["centre"][0])
    assert np.mean((h - y) ** 2) / 2 == pytest.approx(results["train_cost"], rel=1e-5)


def test_boundary_on_years_equals_that_with_centre_subtracted():
    frame = pd.read_csv(TABLES / "ring_year.csv")
    report = run_and_report(create_experiment("logistic", TABLES / "ring_year.csv", degree=2))
    shifted = create_array_data(frame[["x", "b"]] - [2010, 0], frame.y == "out")
    assert report["results"]["cost"] == pytest.approx(
        run_and_report(create_experiment("logistic", shifted, degree=2))["results"]["cost"]
    )
    assert (report["results"]["centre"], report["notes"]) == ([2010, 0], ["Powers are taken of x − 2010."])
    assert report["results"]["train_accuracy"] > 0.97


def test_default_sigma_matches_scikit_learn_on_own_table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 18))
    y = X[:, :6].sum(axis=1) + rng.normal(size=300) > 0
    run = run_to_completion(create_experiment("svm", create_array_data(X, y)))
    training_mask = run.dataset.training_mask
    scaled = StandardScaler().fit(X[training_mask]).transform(X)
    expected = (
        SVC().fit(scaled[training_mask], y[training_mask]).score(scaled[~training_mask], y[~training_mask])
    )
    assert (
        run.get_result().compute_results()["sigma"],
        run.get_result().compute_results()["test_accuracy"],
    ) == (
        3,
        pytest.approx(expected, abs=0.015),
    )


def test_spam_learns_from_japanese_text():
    assert run_and_report(create_experiment("spam", TABLES / "spam_ja.csv"))["results"]["f1"] > 0.95


def test_default_axes_are_most_informative_features():
    X = np.random.default_rng(0).normal(size=(400, 6))
    run = run_to_completion(create_experiment("logistic", create_array_data(X, X[:, 2] ** 2 + X[:, 4] > 1)))
    assert FeaturePlane.from_settings(run.dataset, run.settings) == FeaturePlane(2, 4)


def test_classes_at_one_position_are_drawn_apart():
    rng = np.random.default_rng(0)
    x = rng.integers(1, 4, 700) * 1.0
    y = rng.integers(0, 2, 700) * 1.0
    classes = rng.integers(0, 2, 700)
    drawn_x, drawn_y = offset_classes(x, y, classes)
    assert len(set(zip(drawn_x, drawn_y, strict=True))) == 12
    assert np.abs(drawn_x - x).max() < 0.05
    jittered_x, jittered_y = offset_classes(x, y, classes, may_jitter=True)
    assert len(np.unique(jittered_y)) == 700
    assert (np.sign(jittered_x - x) == 2 * classes - 1).all() and (jittered_y.round() == y).all()


def test_layers_draw_every_point_and_end_with_both_classes():
    classes = np.repeat([0, 1], [90_000, 10_000])
    layers = list(iterate_layers(classes))
    order = np.concatenate([rows for _, rows in layers])
    assert (np.sort(order) == np.arange(100_000)).all()
    assert all((classes[rows] == k).all() for k, rows in layers)
    assert classes[order[-2560:]].mean() == 0.5
