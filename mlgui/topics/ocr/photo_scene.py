"""The base class of the scenes whose data is one image."""

from dataclasses import replace

from mlgui.base.messages import Message, msg
from mlgui.contract.scene import Scene
from mlgui.contract.scene_settings import SceneSettings
from mlgui.data.dataset import EMPTY_DATASET, Dataset, NameFormatter
from mlgui.data.table import Table
from mlgui.topics.ocr.problem import OcrProblem


class PhotoScene[SettingsT: SceneSettings, StateT, PlotDataT](
    Scene[SettingsT, OcrProblem, StateT, PlotDataT]
):
    def build_dataset(
        self, table: Table, x: tuple[str, ...], y: str, settings: SettingsT, format_name: NameFormatter
    ) -> Dataset:
        return replace(EMPTY_DATASET, table=table, notes=table.notes)

    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> OcrProblem:
        return OcrProblem(dataset.table)

    def describe_dataset_size(self, dataset: Dataset) -> Message:
        height, width = dataset.table.original_image_size or (0, 0)
        return msg("{width} × {height} pixels", width=width, height=height)
