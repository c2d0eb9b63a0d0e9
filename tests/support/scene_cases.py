"""The registered scenes, with settings and data that the contract suite runs each of them on."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from mlgui.contract.data_selection import DataSelection
from mlgui.contract.settings import ChoiceSetting, NumberSetting, ToggleSetting
from mlgui.data.builtin.registry import SOURCES
from mlgui.data.images import make_image_table
from mlgui.data.table import Column, Table, make_numbered_columns
from mlgui.runtime.experiment import Experiment
from mlgui.topics import TOPICS
from tests.support import example_topic
from tests.support.builders import create_array_data

ALL_TOPICS = (*TOPICS, example_topic.TOPIC)
SCENES = [scene for topic in ALL_TOPICS for scene in topic.scenes]
SMALL_VALUES = {
    "largest_n": 20,
    "size": 40,
    "photos": 2,
    "training_streets": 3,
    "starts": 2,
    "examples": 200,
    "trials": 20,
    "largest_m": 50,
}
SMALL_VALUES_BY_SCENE = {
    "pca-advice": {"iterations": 3},
    "kmeans-photo": {"iterations": 2, "k": 4},
    "ocr-synthesis": {
        "hidden": 2,
        **dict.fromkeys(("fonts", "backgrounds", "distortion", "blur", "noise"), False),
    },
}
MAX_TESTED_VALUES = {"iterations": 500, "photos": 6, "training_streets": 20}  # more only takes longer
# Scenes that repeat a fit many times, or whose diagnosis does.
MAX_TESTED_VALUES_BY_SCENE = {
    "svm-search": {"size": 400},
    "network-starts": {"size": 400},
    "diagnostics-selection": {"size": 400},
    "descent-normal": {"largest_n": 300},
    "network-fit": {"size": 400},
    "stochastic-race": {"iterations": 20, "features": 50},
    "ocr-pedestrians": {"training_streets": 6},
}


def get_scene_name(scene):
    return f"{scene.topic_id}-{scene.id}"


def parametrise_scenes(condition=lambda scene: True):
    return pytest.mark.parametrize("scene", list(filter(condition, SCENES)), ids=get_scene_name)


for_every_scene = parametrise_scenes()
for_scenes_with_data = parametrise_scenes(lambda scene: scene.data_requirements.source_ids)


@cache
def load_digit_sample():
    table = SOURCES["digits"].load_table({})
    sample = replace(table.select_rows(slice(None, None, 17)), target_column=table.target_column)
    return DataSelection(file="few", table=sample)


def select_known_values(scene, values):
    return {key: value for key, value in values.items() if key in scene.settings_by_key}


def create_small_experiment(scene, data=None, **changes):
    values = select_known_values(scene, SMALL_VALUES) | SMALL_VALUES_BY_SCENE.get(get_scene_name(scene), {})
    if scene.topic_id in ("network", "digits") and "solver" in scene.settings_by_key:
        values["iterations"] = 8
    if data is None and scene.topic_id == "digits":
        data = load_digit_sample()
    return Experiment.from_scene(scene, data, **values | changes)


def list_control_extremes(scene, setting):
    """Return both ends of a slider, or every option of a choice or a toggle."""
    if isinstance(setting, NumberSetting):
        low, high = setting.slider_range
        max_values = MAX_TESTED_VALUES | MAX_TESTED_VALUES_BY_SCENE.get(get_scene_name(scene), {})
        return [low, min(high, max_values.get(setting.key, high))]
    if isinstance(setting, ChoiceSetting):
        return list(setting.options)
    return [False, True] if isinstance(setting, ToggleSetting) else []


def create_degenerate_cases(scene):
    """Return (data, whether it must be refused, or None if either is valid), by the case's name."""
    rng = np.random.default_rng(0)
    requirements = scene.data_requirements
    feature_count = requirements.feature_count or (4 if "digits" in requirements.source_ids else 2)
    X = rng.normal(size=(30, feature_count))
    y = np.arange(30) % 2
    if requirements.is_image:
        black = np.zeros((5, 5, 3), np.uint8)
        noise = rng.integers(0, 256, (1, 40, 3), np.uint8)
        needs_k_colours = scene.topic_id == "kmeans"
        images = {
            "one pixel": (black[:1, :1], needs_k_colours),
            "one colour": (black, needs_k_colours),
            "one line": (noise, False),
        }
        cases = {
            name: (DataSelection("", name, make_image_table(pixels)), is_refused)
            for name, (pixels, is_refused) in images.items()
        }
        return cases | {"no image": (create_array_data(X, y), True)}
    if scene.info.watches_file:  # any column of numbers is a log
        return {
            "no rows": (create_array_data(X[:0], y[:0]), True),
            "one row": (create_array_data(X[:1], y[:1]), False),
        }
    erased_table = Table((*make_numbered_columns(X[:0]), Column("y", np.empty(0), ("cat", "dog"))))
    return {
        "no rows": (create_array_data(X[:0], y[:0]), True),
        "no rows, named classes": (DataSelection("", "erased", erased_table), True),
        "one row": (create_array_data(X[:1], y[:1]), True),
        "two rows": (create_array_data(X[:2], y[:2]), None),
        "one class": (create_array_data(X, 0 * y), requirements.is_classification is not False),
        "duplicate points": (create_array_data(np.vstack([X, X]), [*y, *(1 - y)]), False),
        "identical points": (
            create_array_data(0 * X + 3, y),
            False if requirements.is_classification else None,
        ),
        "a constant column": (create_array_data(np.column_stack([np.full(30, 0.1), X[:, 1:]]), y), False),
        "large values": (create_array_data(X * 1e12 + 1e15, y), False),
        "tiny values": (create_array_data(X * 1e-30, y), False),
        "huge values": (create_array_data(X * 1e300, y), True),
        "an infinite value": (create_array_data(np.where(X > 1, np.inf, X), y), True),
        "missing values": (create_array_data(np.where(X > 1.2, np.nan, X), y), False),
        "one feature": (create_array_data(X[:, :1], y), None),
    }
