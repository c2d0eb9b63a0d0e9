"""Builders of experiments and data for tests."""

import json
from pathlib import Path

import numpy as np

from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers.dispatch import read_table
from mlgui.data.table import Column, Table, make_numbered_columns
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import run_and_report
from mlgui.storage.document import VERSION, encode_json_value
from mlgui.storage.schema import ExperimentDocument, decode_experiment, encode_experiment
from mlgui.storage.table_store import TableStore
from mlgui.storage.validation import validate_document
from mlgui.topics import find_scene, find_topic


def create_array_data(X, y=None):
    columns = make_numbered_columns(np.asarray(X, float))
    if y is None:
        return DataSelection(file="arrays", table=Table(columns))
    return DataSelection(
        file="arrays", table=Table((*columns, Column("y", np.asarray(y, float))), target_column="y")
    )


def create_experiment(topic, data=None, scene=None, **settings):
    """`data` is a built-in data set's id, a path, or a `DataSelection`. Pass `lambda` as `lam`."""
    if isinstance(data, str):
        data = DataSelection(data)
    elif data is not None and not isinstance(data, DataSelection):
        data = DataSelection(file=data.name, table=read_table(data))
    settings = {"lambda" if name == "lam" else name: value for name, value in settings.items()}
    return Experiment.from_scene(
        find_scene(topic, scene) if scene else find_topic(topic).scenes[0], data, **settings
    )


def convert_to_json(document):
    return json.loads(json.dumps(document, default=encode_json_value, allow_nan=False))


def dump_experiment(experiment):
    return convert_to_json(encode_experiment(experiment))


def parse_experiment(document, find=find_scene):
    return decode_experiment(
        validate_document(document, ExperimentDocument), find, TableStore(Path()), VERSION
    )


def compute_results(*args, **settings):
    return run_and_report(create_experiment(*args, **settings), with_findings=False)["results"]


def get_finding_codes(report):
    return [finding["code"] for finding in report["findings"]]


def write_csv(tmp_path, text):
    (tmp_path / "data.csv").write_text(text, "utf-8")
    return tmp_path / "data.csv"
