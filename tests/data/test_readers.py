"""Files as users and their programs save them give the same table as a clean file."""

import csv

import numpy as np
import pytest

from mlgui.base.messages import InputError
from mlgui.cli import main
from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers import delimited
from mlgui.data.readers.dispatch import FileSource, read_table
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import run_and_report
from mlgui.storage.data_import import load_input_file
from mlgui.storage.exercise_presets import find_exercise
from mlgui.topics import find_topic
from tests.data.readers_helpers import get_rows, read_content
from tests.support.builders import compute_results
from tests.support.table_variants import BODY, CLEAN, NUMBERS, VARIANTS, write_workbook


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_variant_gives_same_numbers(variant, tmp_path):
    assert get_rows(read_content(tmp_path, VARIANTS[variant])) == NUMBERS


@pytest.mark.parametrize(
    "encoding, names",
    [
        ("cp932", "面積,部屋数,価格"),
        ("cp1252", "größe,pièces,prix €"),
        ("euc_jp", "面積,部屋数,価格"),
        ("cp1252", "Area m²,Temp °C,price"),
        ("utf-16", "面積,部屋数,価格"),
        ("utf-8", "Daë,Dämö-Liçdürô,Daë Dämö-Liçdürô"),
        ("utf-8-sig", "size,rooms,価格"),
    ],
)
def test_encoding_is_detected(encoding, names, tmp_path):
    table = read_content(tmp_path, f"{names}\n{BODY}".encode(encoding))
    assert ([column.name for column in table.columns], get_rows(table)) == (names.split(","), NUMBERS)


def test_missing_markers_become_nan_and_label_spellings_merge(tmp_path):
    table = read_content(tmp_path, "a,kind\n1,Cat\n?,cat \nNA,DOG\n-,dog\n-200,cat\n7, Dog\n", missing="-200")
    assert np.isnan(table.columns[0].values).tolist() == [False, True, True, True, True, False]
    assert len(table.columns[1].levels) == 2


def test_default_missing_marker_can_be_a_label(tmp_path):
    assert read_content(tmp_path, "a,sign\n1,+\n-,-\n3,+\n").columns[1].levels == ("+", "-")
    regions = "a,region\n1,EU\n2,NA\n3,?\n4,EU\n"
    assert read_content(tmp_path, regions).columns[1].levels == ("EU",)
    assert read_content(tmp_path, regions, missing="?").columns[1].levels == ("EU", "NA")


def test_point_in_semicolon_file_is_rejected_unless_unambiguous(tmp_path):
    ambiguous_text = "area;price\n1.973;273.048\n855;160.880\n"
    with pytest.raises(InputError, match=r"1\.973"):
        read_content(tmp_path, ambiguous_text)
    assert get_rows(read_content(tmp_path, ambiguous_text, decimal=","))[0] == [1973, 273048]
    assert get_rows(read_content(tmp_path, ambiguous_text + "0.5;2\n"))[0] == [1.973, 273.048]


def test_row_labelled_total_is_kept_unless_it_is_a_sum(tmp_path):
    assert len(read_content(tmp_path, "firm,litres\nShell,20\nEsso,30\nTotal,41\nBP,12\nAgip,9\n")) == 5
    rng = np.random.default_rng(0)
    claims = (
        f"{rng.choice(['Minor', 'Total Loss'])},{rng.integers(1, 4)},{rng.integers(3)}\n" for _ in range(500)
    )
    assert len(read_content(tmp_path, "damage,cars,hurt\n" + "".join(claims))) == 500


def test_wavelength_header_is_distinguished_from_first_row(tmp_path):
    values = np.random.default_rng(0).uniform(size=(12, 4))

    def format_rows(rows):
        return "".join(",".join(map(str, row)) + "\n" for row in rows)

    assert len(read_content(tmp_path, "400,410,420,430\n" + format_rows(values))) == 12
    assert len(read_content(tmp_path, "400,410,420,430\n" + format_rows(1000 * values))) == 13
    assert len(read_content(tmp_path, format_rows(np.arange(48).reshape(12, 4)))) == 12


def test_categories_are_one_hot_and_missing_values_are_dropped_or_imputed(tmp_path):
    read_content(
        tmp_path,
        "town,size,price\n"
        + "".join(f"{'ab'[k % 2]},{k if k != 3 else ''},{2 * k + 5 * (k % 2)}\n" for k in range(12)),
    )
    for fill, row_count in ((False, 11), (True, 12)):
        data = DataSelection(
            file="f", table=read_table(tmp_path / "table.csv", fill=fill), x=("town", "size")
        )
        regression = Experiment.from_scene(find_topic("descent").get_scene("normal"), data)
        dataset = regression.scene.load_dataset(data, regression.values)
        assert len(dataset.y) == row_count
        assert any(name.startswith("town=") for name in dataset.feature_names)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_workbook_sheet_is_selected_by_size_name_or_number(suffix, tmp_path):
    path = tmp_path / f"book.{suffix}"
    rows = [["House prices", "", ""], ["", "", ""], ["size", "rooms", "price"], *NUMBERS]
    sheets = {"houses": rows, "other": [["a", "b"], [1, 2], [3, 4]]}
    write_workbook(path, sheets)
    assert get_rows(read_table(path)) == NUMBERS
    assert (
        get_rows(read_table(path, sheet="other")) == get_rows(read_table(path, sheet="2")) == [[1, 2], [3, 4]]
    )
    with pytest.raises(InputError, match="houses"):
        read_table(path, sheet="absent")


def test_numpy_files_are_read_and_pickles_are_refused(tmp_path):
    np.save(tmp_path / "a.npy", NUMBERS)
    np.savez_compressed(tmp_path / "b.npz", X=np.array(NUMBERS)[:, :2], y=np.array(NUMBERS)[:, 2])
    np.save(tmp_path / "c.npy", np.array([{"a": 1}]))
    assert get_rows(read_table(tmp_path / "a.npy")) == get_rows(read_table(tmp_path / "b.npz")) == NUMBERS
    with pytest.raises(InputError):
        read_table(tmp_path / "c.npy")


def test_npz_variables_are_used_or_named_in_a_note(tmp_path):
    def save_and_read(**variables):
        np.savez(tmp_path / "a.npz", **variables)
        table = read_table(tmp_path / "a.npz")
        return len(table), [column.name for column in table.columns], [*map(str, table.notes)]

    X = np.arange(8.0).reshape(4, 2)
    vector = np.arange(4.0)
    assert save_and_read(x=vector, y=vector, z=vector) == (4, ["x", "y", "z"], [])
    assert save_and_read(X=X, labels=vector, theta=X) == (4, ["x1", "x2", "y"], ["Left out: theta."])
    assert save_and_read(x_train=X[..., None], y_train=vector, x_valid=X[..., None], y_valid=vector) == (
        8,
        ["x1", "x2", "y"],
        [],
    )


def test_libsvm_omitted_features_are_zero(tmp_path):
    assert get_rows(read_content(tmp_path, "+1 1:0.5 3:2\n-1 2:7\n", "sparse")) == [
        [1, 0.5, 0, 2],
        [-1, 0, 7, 0],
    ]


def test_real_files_match_their_manifest(course):
    directory = course.parent / "files"
    for entry in csv.DictReader((directory / "manifest.tsv").read_text("utf-8").splitlines(), delimiter="\t"):
        table = read_table(directory / entry["file"])
        values = table.columns[int(entry["column_index0"])].values
        assert (len(table), len(table.columns)) == (int(entry["rows"]), int(entry["columns"]))
        assert (~np.isnan(values)).sum() == int(entry["values"])
        assert np.nanmean(values) == pytest.approx(float(entry["mean"]))


@pytest.mark.slow
def test_each_exercise_runs_with_its_preset(course):
    results_by_file = {}
    for path in sorted(course.glob("*/*")):
        if exercise := find_exercise(DataSelection(file=path.name)):
            scene = find_topic(exercise.topic).get_scene(exercise.scene)
            preset = Experiment.from_scene(scene, load_input_file(FileSource(path)), **exercise.settings)
            results_by_file[path.stem] = run_and_report(preset, with_findings=False)["results"]
    assert results_by_file["ex1data1"]["theta"] == pytest.approx([-3.6303, 1.1664], abs=1e-4)
    assert results_by_file["ex2data1"]["cost"] == pytest.approx(0.2035, abs=1e-4)
    assert results_by_file["ex2data2"]["train_accuracy"] == pytest.approx(0.831, abs=1e-3)
    assert results_by_file["ex5data1"]["best_lambda"] == 3
    assert np.exp(results_by_file["ex8data1"]["log_epsilon"]) == pytest.approx(8.99e-5, rel=1e-3)


def test_utf16_file_with_title_and_decimal_commas_gives_same_results(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    (tmp_path / "b.csv").write_text("Survey\n\n" + VARIANTS["continental"], "utf-16")
    assert compute_results("descent", tmp_path / "a.csv") == compute_results("descent", tmp_path / "b.csv")


@pytest.mark.slow
def test_every_course_file_opens_in_its_tab(course):
    topic_ids = {
        "ex1": "descent",
        "ex2": "logistic",
        "ex3": "digits",
        "ex5": "diagnostics",
        "ex6": "spam",
        "ex7": "kmeans",
        "ex8": "anomaly",
    }
    for path in sorted(course.glob("*/*")):
        topic = "svm" if path.name.startswith("ex6") else topic_ids[path.parent.name]
        options = ["--set", "scene=photo", "--set", "iterations=2"] if path.name.startswith("bird") else []
        assert main(["run", topic, "--data", str(path), *options]) == 0, path.name


@pytest.mark.slow
@pytest.mark.parametrize("last_line", ["", "Total,9,9\n", "1,NA,nan\n", "1,word,3\n", "1,2\n", "1,2,3,4\n"])
@pytest.mark.parametrize("variant", ["no header", "padded title", "decimal commas", "windows lines"])
def test_parallel_parse_equals_sequential_parse(variant, last_line, tmp_path, monkeypatch):
    def read_columns():
        try:
            table = read_content(tmp_path, "\ufeff" + text + text.splitlines(True)[-1] * 300 + converted_line)
        except InputError as error:
            return "line up" in str(error)
        return [
            (column.name, column.levels, column.first_nan_row, column.values.tobytes())
            for column in table.columns
        ]

    text = VARIANTS[variant]
    converted_line = last_line.replace(",", ";" if ";" in text else ",")
    expected = read_columns()
    monkeypatch.setattr(delimited, "MIN_PARALLEL_BYTES", 0)
    assert read_columns() == expected
