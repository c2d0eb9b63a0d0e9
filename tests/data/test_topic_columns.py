"""With no columns chosen, each topic selects the correct ones in files as other programs write them."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from mlgui.base.messages import InputError
from mlgui.runtime.report import run_and_report
from tests.support.builders import create_experiment, get_finding_codes

EPOCH = np.arange(60)
LOSS = 0.2 + 2 * np.exp(-EPOCH / 8)
LOG = pd.DataFrame({"epoch": EPOCH, "loss": LOSS, "val_loss": LOSS + 0.05})
LOGS = {
    "newest first": LOG[::-1],
    "several outputs": LOG.assign(age_loss=LOSS / 9, val_age_loss=LOSS / 8).sort_index(axis=1),
    "tested at the end": pd.concat([LOG, pd.DataFrame({"epoch": [60], "test_loss": [9]})]).sort_index(axis=1),
    "with standard deviations": pd.DataFrame(
        {"train-rmse-mean": LOSS, "train-rmse-std": 0.1, "test-rmse-mean": LOSS + 0.05, "test-rmse-std": 0.1}
    ),
    "a row per phase": LOG.set_axis(["epoch", "train", "val"], axis=1).melt("epoch", None, "phase", "loss"),
    "train and eval": LOG.set_axis(["epoch", "train", "eval"], axis=1).melt("epoch", None, "phase", "loss"),
    "with a penalty": LOG.rename(columns={"loss": "total_loss"}).assign(l2_loss=EPOCH / 100),
    "a row per metric": LOG.assign(accuracy=1 - LOSS / 3).melt("epoch", None, "metric"),
}


@pytest.fixture
def run_topic(tmp_path):
    def run_on_frame(topic, frame, scene=None, **settings):
        pd.DataFrame(frame).to_csv(tmp_path / "table.csv", index=False)
        return run_and_report(create_experiment(topic, tmp_path / "table.csv", scene, **settings))

    return run_on_frame


@pytest.mark.slow
@pytest.mark.parametrize("name", ["id", "CustomerID", "patient_id", "Unnamed: 0", "index", "No.", "会員番号"])
def test_identifier_column_does_not_leak_labels_of_sorted_file(name, run_topic):
    columns = {"acid": np.random.default_rng(0).permutation(200), "group": np.arange(200) // 100}
    expected = run_topic("logistic", columns)["results"]
    assert run_topic("logistic", {name: np.arange(200), **columns})["results"] == expected


def test_default_target_is_numeric_label_column_and_never_identifier(run_topic):
    a, b = np.random.default_rng(0).normal(size=(2, 40))
    assert run_topic("descent", {"label": a, "x": b, "z": a + b})["y"] == "label"
    assert run_topic("descent", {"label": [*"AB"] * 20, "x": b, "z": a + b})["y"] == "z"
    assert run_topic("descent", {"NO": np.arange(40), "O3": b, "id": np.arange(40)})["x"] == ["NO"]


def test_spam_selects_label_column_and_ignores_its_numeric_copy(run_topic):
    rng = np.random.default_rng(0)
    is_spam, attached = rng.random((2, 80)) < 0.5
    texts = [" ".join(rng.choice(["lunch", "offer", "today", "draft", "free", "call"], 4)) for _ in is_spam]
    minimal_columns = {"attached": attached, "text": texts, "label": np.where(is_spam, "spam", "ham")}
    redundant_columns = {
        "label": minimal_columns["label"],
        "text": texts,
        "attached": attached,
        "label_num": is_spam.astype(int),
    }
    assert run_topic("spam", redundant_columns)["results"] == run_topic("spam", minimal_columns)["results"]


def test_metrics_selects_probability_of_positive_class(run_topic):
    rng = np.random.default_rng(0)
    p = rng.random(300)
    y = (rng.random(300) < p).astype(int)
    outcome = run_topic(
        "metrics", {"label": y, "probability_1": p, "probability_0": 1 - p, "pred": (p > 0.5).astype(int)}
    )
    assert outcome["results"]["roc_area"] == pytest.approx(roc_auc_score(y, p))


def test_anomaly_label_is_minority_value_and_never_balanced_column(run_topic):
    is_anomaly = np.arange(300) % 30 == 0
    x = np.random.default_rng(0).normal(size=300) + np.where(is_anomaly, 9, 0)
    assert (
        run_topic("anomaly", {"x": x, "passed": np.where(is_anomaly, 0, 1)})["results"]["flagged"]
        == is_anomaly.sum()
    )
    expected = run_topic("anomaly", {"x": x})["results"]
    assert run_topic("anomaly", {"x": x, "sex": [*"MF"] * 150})["results"] == expected


@pytest.mark.slow
def test_recommender_cost_is_same_for_long_and_matrix_layouts(run_topic):
    rng = np.random.default_rng(0)
    ratings = np.where(rng.random((30, 8)) < 0.7, rng.integers(1, 6, (30, 8)), np.nan)
    grid = pd.DataFrame(ratings, pd.Index([f"u{k:02}" for k in range(30)], name="user"), [*"abcdefgh"])
    rows = grid.stack().dropna().rename_axis(["user", "film"]).rename("rating").reset_index()

    def compute_final_cost(frame):
        return run_topic("recommender", frame, holdout=0)["results"]["cost"]

    layouts = (
        rows.rename_axis("rating_id").reset_index(),
        grid.reset_index(),
        grid.fillna(0),
        grid.rename(columns={"a": "Star Wars"}).assign(age=range(20, 50), mean=3).reset_index(),
        grid.T.rename_axis("film").reset_index(),
    )
    assert [*map(compute_final_cost, layouts)] == pytest.approx([compute_final_cost(rows)] * 5, rel=1e-4)


def test_small_rating_matrix_gives_recommendations_and_high_bias_finding(run_topic):
    user_factors, film_factors = np.random.default_rng(0).normal(size=(2, 25))
    outcome = run_topic(
        "recommender", (3 + 1.5 * np.outer(user_factors, np.sign(film_factors[:8]))).round().clip(1, 5)
    )
    assert (len(outcome["results"]["top_ten"]), get_finding_codes(outcome)) == (8, ["high-bias"])


@pytest.mark.parametrize("layout", LOGS)
def test_converging_log_gives_same_costs_and_no_finding_in_each_layout(layout, run_topic):
    outcome = run_topic("debug", LOGS[layout], "log")
    assert (outcome["results"]["cost"], outcome["results"]["best_validation"]) == pytest.approx(
        LOSS[-1] + [0, 0.05]
    )
    assert get_finding_codes(outcome) == []


def test_faulty_log_gives_finding_or_error(run_topic):
    diverged_log = LOG.assign(loss=np.where(EPOCH < 20, LOSS, np.nan))
    assert get_finding_codes(run_topic("debug", diverged_log, "log"))[0] == "not-finite"
    assert get_finding_codes(run_topic("debug", LOG.assign(val_loss=2.2), "log")) == ["high-variance"]
    with pytest.raises(InputError, match="train_acc"):
        run_topic("debug", {"epoch": EPOCH, "train_acc": 1 - LOSS / 3}, "log")
