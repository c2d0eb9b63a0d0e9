"""Data sets built from files and from the built-in sources."""

import numpy as np
import pytest
import scipy.io
from sklearn.datasets import load_breast_cancer, load_iris

from mlgui.base import limits
from mlgui.base.messages import InputError
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.readers.dispatch import read_table
from mlgui.data.requirements import DataRequirements
from mlgui.data.split import split_rows
from mlgui.data.table import TRAIN
from mlgui.runtime.report import run_and_report
from mlgui.topics.svm import problem as svm_problem
from mlgui.topics.svm.fit import recommend_kernel
from tests.support.builders import create_array_data, create_experiment

CSV_TEXT = "size,age,price\n1.5,10,200\n2.25,20,310.5\n3,5,420\n4.75,8,515\n"
EXPECTED_ROWS = [[1.5, 10, 200], [2.25, 20, 310.5], [3, 5, 420], [4.75, 8, 515]]
CSV_BODY = CSV_TEXT.split("\n", 1)[1]


def load_dataset(tmp_path, text, encoding="utf-8", classes=False, **columns):
    path = tmp_path / "data.csv"
    path.write_bytes(text.encode(encoding))
    return make_dataset(read_table(path), DataRequirements((), classes), **columns)


@pytest.mark.parametrize(
    "text, encoding",
    [
        (CSV_TEXT, "utf-8"),
        (CSV_TEXT, "utf-8-sig"),
        (CSV_TEXT.replace(",", "\t"), "utf-16"),
        (CSV_TEXT.replace("age", "築年数").replace("size", "面積"), "cp932"),
        (CSV_BODY, "utf-8"),
        (CSV_BODY, "utf-8-sig"),
        (CSV_TEXT.replace("\n", "\r\n"), "utf-8"),
        (CSV_TEXT.replace("\n", "\r"), "utf-8"),
        (CSV_TEXT.replace(",", ", "), "utf-8"),
        (CSV_TEXT.replace(",", ";").replace(".", ","), "utf-8"),
        (CSV_BODY.replace(",", ";").replace(".", ","), "utf-8"),
        ("  " + CSV_BODY.replace(",", "   ").replace("\n", "\n  "), "utf-8"),
        (CSV_TEXT.replace("\n", ",\n"), "utf-8"),
        ("House sales\n\n" + CSV_TEXT + "\n,,\n", "utf-8"),
        ("# houses, 2020, by agent\n" + CSV_TEXT, "utf-8"),
        (CSV_BODY.replace("1.5,", "１．５,"), "utf-8"),
        (CSV_TEXT + "Total,43,1445.5\n", "utf-8"),
    ],
)
def test_encodings_and_dialects_give_same_dataset(tmp_path, text, encoding):
    data = load_dataset(tmp_path, text, encoding)
    assert np.column_stack([data.X, data.y]).tolist() == EXPECTED_ROWS


@pytest.mark.parametrize(
    "text, options, expected_message",
    [
        ("", {}, "no rows"),
        ("a,b\n", {}, "no rows"),
        ("1\n2\n3\n", {}, "feature columns"),
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "line"),
        ('a,b\n"1,234",2\n"5,678",4\n', {}, "decimals or thousands"),
        (CSV_TEXT.replace("2.25", "2.2S") + CSV_BODY, {}, "“2.2S”"),
        (CSV_TEXT.replace("420", "dear"), {}, "“dear”"),
        (CSV_BODY.replace("1.5,", "about 1.5,") + CSV_BODY, {}, "“about 1.5”"),
        ("a,b,c\n1 kg,2,3\n4 lb,5,6\n", {}, "“1 kg”"),
        ("a,b,c\n1,2,\n3,4,\n", {}, "“c” has no values"),
        (CSV_TEXT, {"y": "cost"}, "no column “cost”"),
        (CSV_TEXT, {"x": ("price",), "y": "price"}, "both a feature and y"),
        (CSV_TEXT, {"classes": True, "y": "price"}, "not class labels"),
        ("x,y\n" + "".join(f"{k},c{k}\n" for k in range(51)), {"classes": True}, "limit of 50"),
        ("\0\1\2\3" * 9, {}, "not a text file"),
    ],
)
def test_invalid_input_error_names_cause(tmp_path, text, options, expected_message):
    with pytest.raises(InputError, match=expected_message):
        load_dataset(tmp_path, text, **options)


def test_floats_round_trip_exactly(tmp_path):
    rows = np.random.default_rng(0).normal(size=(200, 2)).tolist()
    data = load_dataset(tmp_path, "".join(f"{x!r},{y!r}\n" for x, y in rows))
    assert np.column_stack([data.X, data.y]).tolist() == rows


@pytest.mark.parametrize("cells", [("1,200.5", "3,000"), ("1.200,5", "3.000"), ("1 200,5", "3\u00a0000")])
def test_thousands_separators_are_parsed(tmp_path, cells):
    assert load_dataset(tmp_path, f"a;b\n{cells[0]};1\n{cells[1]};2\n").X.tolist() == [[1200.5], [3000]]


def test_dataset_selects_columns_drops_incomplete_rows_and_merges_labels(tmp_path):
    data = load_dataset(
        tmp_path, "name,a,b,kind\np,1,2,Cat\nq,NA,3,dog\nr,4,5,cat \ns,6,7,Dog\n", classes=True
    )
    assert (data.feature_names, data.class_names, data.y.tolist()) == (("a", "b"), ("Cat", "dog"), [0, 0, 1])
    assert [str(note) for note in data.notes][-2:] == [
        "Text columns left out: name.",
        "Rows dropped for missing values: 1.",
    ]
    assert load_dataset(tmp_path, CSV_TEXT, x=("3", "AGE"), y="1").feature_names == ("price", "age")


@pytest.mark.slow
@pytest.mark.parametrize("is_compressed", [False, True])
def test_matlab_cell_array_of_labels_becomes_target(is_compressed, tmp_path):
    X = np.arange(6).reshape(3, 2)
    cells = np.array([["a"], ["b"], ["a"]], object)
    path = tmp_path / "data.mat"
    scipy.io.savemat(path, {"meas": X, "species": cells}, do_compression=is_compressed)
    table = read_table(path)
    assert table.get_column(table.target_column).levels == ("a", "b")
    assert table.get_column(table.target_column).values.tolist() == [0, 1, 0]


@pytest.mark.slow
def test_matlab_file_keeps_split_converts_uint8_and_rejects_invalid_variables(tmp_path):
    X = np.arange(8).reshape(4, 2)
    y = np.uint8([[0], [1], [1], [0]])
    path = tmp_path / "data.mat"
    scipy.io.savemat(path, {"X": X.astype(np.uint8), "y": y, "Xval": X[:2], "yval": y[:2]})
    data = make_dataset(read_table(path), DataRequirements(()), holdout=0.5)
    assert (data.split_labels.tolist(), (data.y - 1).min()) == ([0, 0, 0, 0, 1, 1], -1)
    for variables, expected_message in [
        ({"A": X, "B": y[:3]}, "holds: A"),
        ({"X": X, "y": y[:3]}, "4 rows"),
        ({"X": "no", "y": y}, "numbers"),
    ]:
        scipy.io.savemat(path, variables)
        with pytest.raises(InputError, match=expected_message):
            read_table(path)
    path.write_bytes(path.read_bytes()[:140])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_size_limit_errors_state_limit(tmp_path, monkeypatch):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="500 MB"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(InputError, match="limit of 5,000"):
        run_and_report(create_experiment("logistic", "cancer", degree=4))
    monkeypatch.setattr(limits, "MAX_CELL_COUNT", 10)
    with pytest.raises(InputError, match="limit of 10"):
        load_dataset(tmp_path, CSV_TEXT)


def test_kernel_svm_above_row_limit_notes_subsampling():
    row_count = svm_problem.MAX_KERNEL_ROW_COUNT + 500
    y = np.arange(row_count) % 2
    X = np.random.default_rng(0).normal(size=(row_count, 2)) + 5 * y[:, None]
    outcome = run_and_report(create_experiment("svm", create_array_data(X, y), holdout=0))
    assert outcome["results"]["training_rows"] == 20_000
    assert outcome["notes"] == ["Trained on a sample: 20,000 of 20,500 rows."]


@pytest.mark.parametrize(
    "n, m, expected_kernel", [(10_000, 1000, "linear"), (1000, 10_000, "gaussian"), (20, 50_000, "linear")]
)
def test_recommend_kernel_depends_on_feature_and_row_counts(n, m, expected_kernel):
    assert recommend_kernel(n, m)[0] == expected_kernel


def test_split_has_requested_fractions_and_is_stable_when_row_is_removed():
    row_ids = np.arange(200)
    split_labels = split_rows(row_ids, None, 0.4, True, seed=5)
    assert np.bincount(split_labels).tolist() == [120, 40, 40]
    assert (split_rows(row_ids[1:], None, 0.4, True, seed=5) != split_labels[1:]).sum() <= 2


def test_split_keeps_only_example_of_class_in_training_set():
    row_ids = np.arange(200)
    assert split_rows(row_ids, row_ids == 7, 0.9, False, seed=5)[7] == TRAIN


def test_bundled_data_matches_published_sources():
    for name, bunch in (("iris", load_iris()), ("cancer", load_breast_cancer())):
        data = make_dataset(SOURCES[name].load_table({}), DataRequirements((), is_classification=True))
        assert (bunch.data == data.X).all()
        assert list(np.array(data.class_names)[data.y]) == list(bunch.target_names[bunch.target])
    ames = make_dataset(SOURCES["ames"].load_table({}), DataRequirements(()))
    assert (len(ames.y), ames.y.max(), ames.notes) == (2930, 755, ())
    penguins = make_dataset(SOURCES["penguins"].load_table({}), DataRequirements((), is_classification=True))
    assert np.bincount(penguins.y).tolist() == [151, 68, 123]


@pytest.mark.parametrize(
    "name", [name for name, source in SOURCES.items() if "size" in source.generator_defaults]
)
def test_generator_follows_size_seed_and_noise_and_is_titled_as_generated(name):
    source = SOURCES[name]

    def generate_table(**overrides):
        return source.load_table({**source.generator_defaults, "seed": 0, "size": 77, **overrides})

    table = generate_table()
    assert len(table) == 77 or len(np.unique(table.columns[0].values)) == 77  # rows, or users
    assert generate_table() == table
    assert generate_table(seed=1) != table
    assert generate_table(noise=0.9) != table
    assert "generated" in str(source.title) or "simulated" in str(source.title)
