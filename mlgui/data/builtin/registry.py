"""The built-in data sets by id: the real ones in datasets/, and the generated ones."""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import Message, msg
from mlgui.base.resources import get_resource_path
from mlgui.data.builtin import generators
from mlgui.data.builtin.digits import load_digit_table
from mlgui.data.builtin.simulated_ratings import generate_ratings
from mlgui.data.images import make_image_table, read_image
from mlgui.data.table import Column, Table, make_numbered_columns, make_text_column

SQUARE_METRES_PER_SQUARE_FOOT = 0.09290304


@dataclass(frozen=True)
class BuiltInSource:
    """A built-in data set, and the function that loads or generates its table."""

    title: Message
    credit: Message
    table_factory: Callable[..., Table]  # a generator takes a random generator, then its settings in order
    default_features: tuple[str, ...] = ()  # empty: the defaults of `column_selection`
    generator_defaults: Mapping[str, Any] = field(default_factory=dict)  # by setting key; empty for real data

    def load_table(self, values: Mapping[str, Any]) -> Table:
        """Return the table. A generator reads "seed" and the keys of `generator_defaults` from `values`."""
        if not self.generator_defaults:
            return self.table_factory()
        if "features" in self.generator_defaults:
            limits.check_cell_count(values["size"] * values["features"])
        rng = np.random.default_rng(values["seed"])
        return self.table_factory(rng, *(values[key] for key in self.generator_defaults))


@cache
def _load_csv(name: str, text_column_count: int = 1) -> Table:
    """Read datasets/`name`.csv. Its last `text_column_count` columns are text, and the others numeric."""
    with get_resource_path("datasets", f"{name}.csv").open(encoding="utf-8", newline="") as file:
        csv_columns = list(zip(*csv.reader(file), strict=True))
    numeric_count = len(csv_columns) - text_column_count
    numeric_columns = (
        Column(header, np.array([cell or "nan" for cell in cells], float))
        for header, *cells in csv_columns[:numeric_count]
    )
    text_columns = (make_text_column(header, cells) for header, *cells in csv_columns[numeric_count:])
    return Table((*numeric_columns, *text_columns))


@cache
def _load_image(name: str) -> Table:
    with get_resource_path("datasets", f"{name}.png").open("rb") as file:
        return read_image(file)


@cache
def _load_shuttle() -> Table:
    with np.load(get_resource_path("datasets", "shuttle.npz")) as file:
        rows = file["rows"].astype(float)
    return Table((*make_numbered_columns(rows[:, :-1]), Column("y", rows[:, -1], ("normal", "anomaly"))))


def _load_bodies(row_count: int | None = None) -> Table:
    """Return the first `row_count` rows, or all of them."""
    table = _load_csv("bodies", 0)
    return table if row_count is None else table.select_rows(np.arange(row_count))


def _load_ames(row_count: int | None = None) -> Table:
    """Return `row_count` evenly spaced rows, or all of them."""
    table = _load_csv("ames", 0)
    return (
        table
        if row_count is None
        else table.select_rows(np.linspace(0, len(table) - 1, row_count).astype(int))
    )


def _load_ames_in_two_units() -> Table:
    table = _load_ames(60)
    area = table.get_column("area")
    metric_area = Column("area_m2", area.values * SQUARE_METRES_PER_SQUARE_FOOT)
    return Table((area, metric_area, table.get_column("price")))


def _make_image_source(title: Message, image_id: str, text: str) -> BuiltInSource:
    """Return the source that renders `demo_images.RENDERERS[image_id]`, with `text` by default."""

    def render_table(rng: np.random.Generator, text: str) -> Table:
        from mlgui.data.synthetic_images.demo_images import RENDERERS  # imported late, for a quick start

        return make_image_table(np.asarray(RENDERERS[image_id](rng, text)))

    return BuiltInSource(
        title, msg("Painted by mlgui from the seed."), render_table, generator_defaults={"text": text}
    )


def _make_generated_source(
    title: Message, generate: Callable[..., Table], size: int, noise: float, **other_defaults: int
) -> BuiltInSource:
    credit = msg("Generated from the seed; not real measurements.")
    return BuiltInSource(
        title, credit, generate, generator_defaults={"size": size, "noise": noise, **other_defaults}
    )


_AMES_CREDIT = msg("Sales in Ames, Iowa (De Cock, 2011).")
_PENGUINS_CREDIT = msg("Palmer Station LTER (Gorman; Horst and Hill), CC0.")
_NHANES_CREDIT = msg("NHANES 2017–2018, US Centers for Disease Control; public domain.")
SOURCES = {
    "ames-sample": BuiltInSource(
        msg("House prices: 60 sales"), _AMES_CREDIT, partial(_load_ames, 60), ("area",)
    ),
    "ames-area": BuiltInSource(msg("House prices: all sales"), _AMES_CREDIT, _load_ames, ("area",)),
    "ames": BuiltInSource(msg("House prices: 5 features"), _AMES_CREDIT, _load_ames),
    "ames-units": BuiltInSource(msg("Houses in ft² and m²"), _AMES_CREDIT, _load_ames_in_two_units),
    "ames-few": BuiltInSource(msg("4 houses, 5 features"), _AMES_CREDIT, partial(_load_ames, 4)),
    "penguin-bills": BuiltInSource(
        msg("Penguin bills"),
        _PENGUINS_CREDIT,
        partial(_load_csv, "penguins"),
        ("bill_length_mm", "bill_depth_mm"),
    ),
    "penguins": BuiltInSource(msg("Penguins: 4 features"), _PENGUINS_CREDIT, partial(_load_csv, "penguins")),
    "iris": BuiltInSource(msg("Iris flowers"), msg("Fisher (1936), CC BY 4.0."), partial(_load_csv, "iris")),
    "cancer": BuiltInSource(
        msg("Breast cancer"), msg("Wolberg, Street and Mangasarian, CC BY 4.0."), partial(_load_csv, "cancer")
    ),
    "line": _make_generated_source(msg("Line (generated)"), generators.generate_line, 50, 0.2),
    "curve": _make_generated_source(msg("Curve (generated)"), generators.generate_curve, 50, 0.2),
    "plane": _make_generated_source(
        msg("n features (generated)"), generators.generate_hyperplane, 200, 0.3, features=10
    ),
    "sorted-line": _make_generated_source(
        msg("Line, sorted (generated)"), generators.generate_sorted_line, 5000, 0.4
    ),
    "sorted-classes": _make_generated_source(
        msg("Classes, sorted (generated)"), generators.generate_sorted_classes, 5000, 0.5
    ),
    "training-log": _make_generated_source(
        msg("A run's log (generated)"), generators.generate_training_log, 300, 0.2
    ),
    "dam": _make_generated_source(msg("Flow from a dam (generated)"), generators.generate_dam_flow, 50, 0.25),
    "plots": _make_generated_source(
        msg("Plots of land (generated)"), generators.generate_land_prices, 40, 0.2
    ),
    "mixed": _make_generated_source(
        msg("8 features (generated)"), generators.generate_mixed_features, 600, 0.2
    ),
    "screening": _make_generated_source(
        msg("Screening (generated)"), generators.generate_screening_tests, 20_000, 0.3
    ),
    "sms": BuiltInSource(
        msg("Text messages"),
        msg("SMS Spam Collection (Almeida and Gómez Hidalgo), CC BY 4.0."),
        partial(_load_csv, "sms", 2),
    ),
    "hills": _make_generated_source(msg("Hills (generated)"), generators.generate_hills, 400, 0.2),
    "blobs": _make_generated_source(msg("Blobs (generated)"), generators.generate_blobs, 180, 0.3),
    "moons": _make_generated_source(msg("Moons (generated)"), generators.generate_moons, 200, 0.3),
    "circles": _make_generated_source(msg("Circles (generated)"), generators.generate_circles, 200, 0.3),
    "xor": _make_generated_source(msg("XOR (generated)"), generators.generate_xor, 200, 0.2),
    "spirals": _make_generated_source(msg("Spirals (generated)"), generators.generate_spirals, 300, 0.2),
    "exams": _make_generated_source(
        msg("Exam scores (generated)"), generators.generate_exam_scores, 100, 0.25
    ),
    "microchips": _make_generated_source(
        msg("Microchips (generated)"), generators.generate_microchip_tests, 160, 0.25
    ),
    "tumours": _make_generated_source(msg("Tumours (generated)"), generators.generate_tumour_sizes, 10, 0.0),
    "outlier": _make_generated_source(
        msg("One outlier (generated)"), generators.generate_classes_with_outlier, 41, 0.3
    ),
    "bodies": BuiltInSource(msg("Adults' heights and weights"), _NHANES_CREDIT, _load_bodies),
    "bodies-sample": BuiltInSource(
        msg("200 heights and weights"), _NHANES_CREDIT, partial(_load_bodies, 200)
    ),
    "countries": BuiltInSource(
        msg("Countries in 2011"), msg("World Bank via Gapminder, CC BY."), partial(_load_csv, "countries", 2)
    ),
    "coffee": BuiltInSource(
        msg("Photo: coffee"), msg("Rachel Michetti, CC0."), partial(_load_image, "coffee")
    ),
    "chelsea": BuiltInSource(
        msg("Photo: cat"), msg("Stefan van der Walt, CC0."), partial(_load_image, "chelsea")
    ),
    "digits": BuiltInSource(
        msg("5,000 handwritten digits"), msg("MNIST (LeCun and Cortes), CC BY-SA 3.0."), load_digit_table
    ),
    "shuttle": BuiltInSource(
        msg("Space shuttle sensors"), msg("Statlog (Shuttle), UCI, CC BY 4.0."), _load_shuttle
    ),
    "clusters": _make_generated_source(
        msg("Five clusters (generated)"), generators.generate_clusters, 300, 0.3
    ),
    "uniform": _make_generated_source(
        msg("No clusters (generated)"), generators.generate_uniform_points, 300, 0.0
    ),
    "tilted": _make_generated_source(
        msg("Tilted cloud (generated)"), generators.generate_correlated_points, 60, 0.3
    ),
    "rulers": _make_generated_source(
        msg("cm and inches (generated)"), generators.generate_lengths_in_two_units, 50, 0.1
    ),
    "pancake": _make_generated_source(
        msg("Flat 3-D cloud (generated)"), generators.generate_planar_points, 120, 0.3
    ),
    "engines": _make_generated_source(
        msg("Aircraft engines (generated)"), generators.generate_engine_readings, 400, 0.2
    ),
    "servers": _make_generated_source(msg("Servers (generated)"), generators.generate_server_loads, 400, 0.2),
    "traffic": _make_generated_source(
        msg("Server traffic (generated)"), generators.generate_server_traffic, 500, 0.2
    ),
    "shop": _make_image_source(msg("Shop front (generated)"), "shop", text="Corner Bakery"),
    "road": _make_image_source(msg("Road sign (generated)"), "road", text="Harbour 12 Airport 7"),
    "cafe": _make_image_source(msg("Café card (generated)"), "cafe", text="Fresh coffee all day"),
    "jumble": _make_image_source(msg("Hard clutter (generated)"), "jumble", text="Find me"),
    "plaque": _make_image_source(msg("One word (generated)"), "plaque", text="Morning"),
    "films": BuiltInSource(
        msg("Films, simulated viewers"),
        msg("The titles are real; the viewers and their ratings are generated."),
        generate_ratings,
        generator_defaults={"size": 300, "noise": 0.4},
    ),
}
REGRESSION_SOURCE_IDS = (
    "ames-sample",
    "ames-area",
    "ames",
    "ames-units",
    "ames-few",
    "line",
    "curve",
    "plane",
)
BINARY_2D_SOURCE_IDS = ("microchips", "exams", "moons", "circles", "xor", "spirals")
CLASSIFICATION_SOURCE_IDS = (*BINARY_2D_SOURCE_IDS, "blobs", "penguin-bills", "penguins", "iris", "cancer")
