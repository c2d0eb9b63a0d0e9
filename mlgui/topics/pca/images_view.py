"""Images reconstructed from k components, and the components themselves as images."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import format_number, msg
from mlgui.plots.image_grid import make_image_drawing, tile_flattened_images
from mlgui.plots.plot import Plot
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.pca import drawings
from mlgui.topics.pca.images import PCAImagesPlotData, PCAImagesSettings
from mlgui.topics.pca.problem import PCAProblem
from mlgui.views.formatting import format_percent
from mlgui.views.scene_view import Caption, SceneView

MAX_IMAGE_COLUMN_COUNT = 8
MAX_COMPONENT_COLUMN_COUNT = 6
MAX_COMPONENT_IMAGE_COUNT = 24
BLACK_AND_WHITE_PERCENTILES = (2, 99.5)  # of the originals' pixel values
MIN_DIVISOR = 1e-300  # a component with no variance can be all zeros

type PCAImagesSnapshot = Snapshot[PCAImagesSettings, PCAProblem, int, PCAImagesPlotData]


class PCAImagesView(SceneView[PCAImagesSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Originals, each above its reconstruction"))
        self.components_plot = Plot(msg("Components"))
        self.variance_plot = Plot(msg("Variance retained"), msg("drag to set k"))
        self.side_plots = [self.components_plot]
        self.lower_plots = [self.variance_plot]

    def draw_snapshot(self, snapshot: PCAImagesSnapshot) -> Caption:
        self.main_plot.draw(_make_reconstruction_drawing(snapshot.plot_data))
        U = snapshot.problem.components.U[: min(snapshot.plot_data.k, MAX_COMPONENT_IMAGE_COUNT)]
        self.components_plot.draw(_make_components_drawing(U), hint=msg("the first {count}", count=len(U)))
        self._draw_variance_retained(snapshot)
        return _make_caption(snapshot)

    def _draw_variance_retained(self, snapshot: PCAImagesSnapshot) -> None:
        max_k = len(snapshot.problem.components.U)

        def set_k(pointer: Pointer) -> None:
            self.callbacks.drag_settings({"k": min(max(round(pointer.point[0]), 1), max_k)})

        def start_drag(pointer: Pointer) -> DragHandler:
            set_k(pointer)
            return set_k

        drawing = drawings.make_variance_retained_drawing(snapshot, snapshot.plot_data.k, start_drag)
        self.variance_plot.draw(drawing)


def _make_reconstruction_drawing(plot_data: PCAImagesPlotData) -> Drawing:
    """Return alternating rows of originals and reconstructions. An incomplete last row is omitted."""
    sample_size, n = plot_data.originals.shape
    column_count = min(MAX_IMAGE_COLUMN_COUNT, sample_size)
    image_count = sample_size - sample_size % column_count
    original_rows = plot_data.originals[:image_count].reshape(-1, column_count, n)
    reconstructed_rows = plot_data.reconstructions[:image_count].reshape(-1, column_count, n)
    images = np.stack([original_rows, reconstructed_rows], axis=1).reshape(-1, n)
    black, white = np.percentile(plot_data.originals, BLACK_AND_WHITE_PERCENTILES)
    return make_image_drawing(tile_flattened_images(images, column_count, black, white))


def _make_components_drawing(U: Array) -> Drawing:
    """Return each row of `U` (k, n) as an image, scaled by its largest magnitude so that 0 is mid-grey."""
    images = U / np.abs(U).max(axis=1, keepdims=True).clip(MIN_DIVISOR)
    return make_image_drawing(tile_flattened_images(images, min(MAX_COMPONENT_COLUMN_COUNT, len(U)), -1, 1))


def _make_caption(snapshot: PCAImagesSnapshot) -> Caption:
    k = snapshot.plot_data.k
    n = snapshot.problem.X.shape[1]
    variance_retained = snapshot.plot_data.variance_retained
    lines = [
        msg("Each reconstruction is the mean image plus a weighted sum of {k} components.", k=k),
        msg(
            "So {k} numbers stand in for {n} pixels, and keep {share:.1%} of the variance.",
            k=k,
            n=n,
            share=variance_retained,
        ),
    ]
    readouts = [
        (msg("Variance retained"), format_percent(variance_retained)),
        (msg("Smaller by"), f"{format_number(n / k)}×"),
        (msg("k for 99%"), str(snapshot.problem.k_for_99_percent)),
    ]
    return Caption(drawings.PCA_FORMULA, lines, readouts)
