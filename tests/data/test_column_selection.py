"""The default target and features of a user's table."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mlgui.base.messages import InputError
from mlgui.cli import main
from mlgui.contract.data_selection import DataSelection
from mlgui.data.dates import make_date_ticks
from mlgui.data.readers.dispatch import read_table
from mlgui.runtime.report import run_and_report
from tests.support.builders import create_experiment

TABLES = Path(__file__).parents[1] / "samples" / "tables"
ROW_COUNT = 60
RNG = np.random.default_rng(0)
A, B, C = RNG.normal(size=(3, ROW_COUNT))
BINARY, OTHER_BINARY = RNG.integers(0, 2, (2, ROW_COUNT))
COLOURS = RNG.choice(["red", "green", "blue"], ROW_COUNT)
DISTINCT_TEXTS = [f"item {k}" for k in range(ROW_COUNT)]


@pytest.fixture
def load_columns(tmp_path):
    def load_dataset(topic, columns, header=True, **choice):
        pd.DataFrame(columns).to_csv(tmp_path / "table.csv", index=False, header=header)
        data = DataSelection(file="table.csv", table=read_table(tmp_path / "table.csv"), **choice)
        configured_experiment = create_experiment(topic, data)
        return configured_experiment.scene.load_dataset(data, configured_experiment.values)

    return load_dataset


@pytest.mark.slow
@pytest.mark.parametrize(
    "topic, name, target, features",
    [
        ("logistic", "survived_first.csv", "survived", ["age", "relatives", "alone=True"]),
        ("network", "diagnosis_second.csv", "diagnosis", ["size", "shape", "texture"]),
        ("descent", "price_in_middle.csv", "price", ["area", "rooms", "plot_of_neighbours"]),
        ("logistic", "label_first_letters.data", "x1", ["x2", "x3", "y"]),
        ("logistic", "label_first_numbers.data", "x1", ["x2", "x3", "y"]),
        ("digits", "digits_label_first.csv", "x1", [*(f"x{j}" for j in range(2, 37)), "y"]),
        ("pca", "class_first.arff", "", ["a", "b", "c"]),
        ("logistic", "class_first.arff", "class", ["a", "b", "c"]),
        ("anomaly", "weekend.csv", "", ["cpu", "latency", "is_weekend"]),
        ("logistic", "unnamed_id_sorted.data", "y", ["x2", "x3"]),
        ("kmeans", "unnamed_long_id.data", "", ["x2", "x3", "y"]),
        ("kmeans", "code_column_ja.csv", "", ["身長", "体重"]),
        ("descent", "serial_no.csv", "chance", ["marks", "essay"]),
        ("descent", "repeated_id.csv", "pulse", ["minutes"]),
        ("logistic", "text_id_with_digits.csv", "Churn", ["months", "bill"]),
        ("descent", "category_decides.csv", "charges", ["age", "smoker=yes"]),
        ("logistic", "true_false_features.csv", "type", ["wings=True", "fins=True", "legs"]),
        ("logistic", "orange_flags.tab", "grade", ["length", "zone=2", "zone=3"]),
        ("descent", "dates.csv", "sales", ["date"]),
    ],
)
def test_default_columns_of_sample_file(topic, name, target, features):
    outcome = run_and_report(create_experiment(topic, TABLES / name), with_findings=False)
    assert outcome["y"] == target
    assert [*map(str.casefold, outcome["x"])] == [*map(str.casefold, features)]


def test_category_reduces_cost_to_that_of_least_squares():
    frame = pd.read_csv(TABLES / "category_decides.csv")
    X = np.column_stack([np.ones(len(frame)), frame.age, frame.smoker == "yes"])
    expected = np.linalg.lstsq(X, frame.charges)[1][0] / (2 * len(frame))
    outcome = run_and_report(create_experiment("descent", TABLES / "category_decides.csv"))
    assert outcome["results"]["cost"] == pytest.approx(expected, rel=1e-3)


def test_anomaly_flags_few_rows_without_named_label():
    assert run_and_report(create_experiment("anomaly", TABLES / "weekend.csv"))["results"]["flagged"] < 10


@pytest.mark.parametrize(
    "topic, columns, target",
    [
        ("logistic", {"class": COLOURS, "survived": BINARY, "a": A, "alone": OTHER_BINARY}, "survived"),
        ("logistic", {"a": A, "正解": BINARY, "b": OTHER_BINARY}, "正解"),
        ("logistic", {"a": A, "colour": COLOURS, "b": BINARY}, "colour"),
        ("logistic", {"a": A, "Gender": np.where(BINARY, "f", "m"), "bought": OTHER_BINARY}, "bought"),
        ("logistic", {"a": A, "cured": BINARY, "b": B}, "cured"),
        ("network", {"a": A, "colour": COLOURS, "b": B}, "b"),
        ("descent", {"x": A, "y": B, "z": C}, "z"),
        ("descent", {"a": A, "b": B, "RowNumber": np.arange(ROW_COUNT)}, "b"),
        ("descent", {"colour": COLOURS, "a": A, "name": DISTINCT_TEXTS}, "a"),
        ("anomaly", {"Class": np.arange(ROW_COUNT) % 9 == 0, "a": A, "b": B}, "Class"),
        ("anomaly", {"a": A, "b": B, "holiday": 1 * (np.arange(ROW_COUNT) % 9 == 0)}, ""),
    ],
)
def test_default_target_follows_names_types_and_position(topic, columns, target, load_columns):
    assert load_columns(topic, columns).target_name == target


@pytest.mark.parametrize(
    "topic, columns, candidates",
    [
        ("logistic", {"smokes": BINARY, "drinks": OTHER_BINARY, "a": A}, "smokes, drinks."),
        ("descent", {"a": A, "b": B, "name": DISTINCT_TEXTS}, "a, b."),
    ],
)
def test_ambiguous_target_exits_with_candidates(topic, columns, candidates, tmp_path, capsys):
    pd.DataFrame(columns).to_csv(tmp_path / "table.csv", index=False)
    assert main(["run", topic, "--data", str(tmp_path / "table.csv")]) == 2
    assert candidates in capsys.readouterr().err


@pytest.mark.parametrize(
    "name, values, reason",
    [
        ("entry", np.arange(1, ROW_COUNT + 1), "identifier"),
        ("store_id", np.arange(ROW_COUNT) % 5, "identifier"),
        ("id", BINARY, None),
        ("Student No", RNG.permutation(ROW_COUNT), "identifier"),
        ("ref", [f"{1000 + k}-{chr(65 + k % 26)}Q" for k in range(ROW_COUNT)], "text"),
        ("when", pd.date_range("2024-01-01", periods=ROW_COUNT), "date"),
        ("deck", np.where(A > 0.7, COLOURS, ""), "sparse"),
        ("day", np.arange(1, ROW_COUNT + 1), None),
        ("year", np.arange(1960, 1960 + ROW_COUNT), None),
        ("population", RNG.integers(10**5, 10**7, ROW_COUNT), None),
        ("ages", RNG.choice(["10-19", "20-29", "30-39"], ROW_COUNT), None),
        ("doors", RNG.choice(["2", "3", "4", "5more"], ROW_COUNT), None),
    ],
)
def test_default_features_record_reason_for_omission(name, values, reason, load_columns):
    assert load_columns("descent", {name: values, "a": A, "b": B}).omissions.get(name) == reason


@pytest.mark.parametrize(
    "date_format",
    ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%b %d, %Y", "%Y年%m月%d日"],
)
def test_dates_in_each_format_become_days_since_1970(date_format, load_columns):
    dates = pd.date_range("2024-01-01", periods=ROW_COUNT)
    data = load_columns("descent", {"a": A, "when": dates.strftime(date_format), "b": B}, x=("when",))
    first_day = 54 * 365 + 13  # since 1970, with 13 leap days
    assert data.X[:, 0].tolist() == list(range(first_day, first_day + ROW_COUNT))
    assert data.is_date_axis(0)


def test_ambiguous_dates_are_rejected(load_columns):
    with pytest.raises(InputError, match="“01/02/2024” may start with the day or the month"):
        load_columns("descent", {"when": ["01/01/2024", "01/02/2024", "01/03/2024"], "b": [1, 2, 3]})


@pytest.mark.parametrize(
    "span, expected",
    [
        ((19720, 19850), ["2024-01", "2024-02", "2024-03", "2024-04", "2024-05"]),
        ((-200, 900), ["1970", "1971", "1972"]),
    ],
)
def test_date_ticks_fall_on_whole_months_or_years(span, expected):
    ticks = make_date_ticks(span)
    assert list(ticks.values()) == expected
    assert list(ticks) == [(pd.Timestamp(text) - pd.Timestamp(0)).days for text in expected]


@pytest.mark.slow
def test_text_in_numeric_column_is_rejected_with_fix_that_set_accepts(capsys):
    command = ["run", "logistic", "--data", str(TABLES / "roster.csv"), "--json"]
    assert main(command) == 2
    assert "“absent”" in capsys.readouterr().err
    assert main([*command, "--set", "missing=absent"]) == 0
    outcome = json.loads(capsys.readouterr().out)
    assert outcome["x"] == ["Study hours", "Midterm", "Final exam"]
    assert outcome["findings"][0]["fix"] == {"exclude": ["Final exam"]}
    assert main([*command, "--set", "missing=absent", "--set", "exclude=Final exam"]) == 0
    assert json.loads(capsys.readouterr().out)["x"] == ["Study hours", "Midterm"]
