"""Builds the benchmarks' experiments."""

from mlgui.contract.data_selection import DataSelection
from mlgui.data.table import Column, Table, make_numbered_columns
from mlgui.runtime.experiment import Experiment
from mlgui.topics import find_scene, find_topic


def create_array_experiment(topic, scene, X, y, **settings):
    """Return an experiment on `X` and the optional `y`. `scene=None` selects the topic's first scene.

    Each column is contiguous in memory, as in a table read from a CSV file.
    """
    table = Table(make_numbered_columns(X.copy(order="F")) + (() if y is None else (Column("y", y),)))
    return Experiment.from_scene(
        find_scene(topic, scene or find_topic(topic).scenes[0].id),
        DataSelection(file="benchmark", table=table),
        **settings,
    )
