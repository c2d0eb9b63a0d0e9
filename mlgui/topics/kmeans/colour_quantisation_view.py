"""A photo in K colours, beside the original and the palette."""

import math

from mlgui.base.messages import format_number, msg
from mlgui.plots.image_grid import make_image_drawing
from mlgui.plots.marks import Box
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.kmeans import drawings
from mlgui.topics.kmeans.base_scene import HalfStepState
from mlgui.topics.kmeans.colour_quantisation import (
    ColourQuantisationProblem,
    ColourQuantisationSettings,
    QuantisedImage,
    count_index_bits,
)
from mlgui.views.scene_view import Caption, SceneView

BITS_PER_KILOBYTE = 8000
SWATCH_SIZE = 0.94  # as a fraction of a grid cell

type ColourQuantisationSnapshot = Snapshot[
    ColourQuantisationSettings, ColourQuantisationProblem, HalfStepState, QuantisedImage
]


class ColourQuantisationView(SceneView[ColourQuantisationSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Compressed"))
        self.original_plot = Plot(msg("Original"), msg("drop your own photo"))
        self.palette_plot = Plot(msg("Palette"))
        self.distortion_plot = Plot(msg("Distortion"))
        self.side_plots = [self.original_plot]
        self.lower_plots = [self.palette_plot, self.distortion_plot]

    def draw_snapshot(self, snapshot: ColourQuantisationSnapshot) -> Caption:
        image = snapshot.plot_data
        hint = msg("{count} colours", count=len(image.palette))
        self.main_plot.draw(make_image_drawing(image.pixels), hint=hint)
        self.original_plot.draw(make_image_drawing(snapshot.dataset.table.pixels))
        self.palette_plot.draw(_make_palette_drawing(image))
        self.distortion_plot.draw(drawings.make_distortion_drawing(snapshot))
        return _make_caption(snapshot)


def _make_palette_drawing(image: QuantisedImage) -> Drawing:
    """Return a grid of the palette's colours, from dark to light."""
    column_count = math.ceil(math.sqrt(len(image.palette)))
    row_count = math.ceil(len(image.palette) / column_count)
    swatches = []
    for index, k in enumerate(image.palette.sum(axis=1, dtype=int).argsort()):
        row, column = divmod(index, column_count)
        hex_code = "#" + image.palette[k].tobytes().hex()
        tooltip = f"{hex_code}\n{image.pixel_fractions[k]:.1%}"
        swatches.append(
            Box((column, column + SWATCH_SIZE), (-row - SWATCH_SIZE, -row), hex_code, tooltip_text=tooltip)
        )
    return Drawing(swatches, Axis("", (0, column_count)), Axis("", (-row_count, 0)), hide_axes=True)


def _make_caption(snapshot: ColourQuantisationSnapshot) -> Caption:
    problem = snapshot.problem
    clustering = snapshot.state.clustering
    k = len(clustering.centroids)
    compressed_bits = problem.count_compressed_bits(k)
    lines = [
        msg(
            "Original: {count} pixels × 24 bits = {size} kB, in {colours} colours.",
            count=problem.pixel_count,
            size=problem.original_bits / BITS_PER_KILOBYTE,
            colours=len(problem.distinct_rows),
        ),
        msg(
            "Compressed: {count} × {bits} bits + {k} × 24 = {size} kB.",
            count=problem.pixel_count,
            bits=count_index_bits(k),
            k=k,
            size=compressed_bits / BITS_PER_KILOBYTE,
        ),
    ]
    readouts = [
        (msg("Size"), f"{format_number(compressed_bits / BITS_PER_KILOBYTE)} kB"),
        (msg("Smaller by"), f"{format_number(problem.original_bits / compressed_bits)}×"),
        (msg("Distortion J"), format_number(clustering.distortion, 4)),
    ]
    return Caption(drawings.DISTORTION_FORMULA, lines, readouts, drawings.describe_next_half_step(clustering))
