"""Data with many features, plotted on its first two principal components."""

from dataclasses import replace

from mlgui.base.messages import msg
from mlgui.contract.finding import Finding
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.data_quality import diagnose_data
from mlgui.topics.pca.base_scene import LabelledPCAScene
from mlgui.topics.pca.diagnosis import diagnose_components
from mlgui.topics.pca.problem import PCAProblem
from mlgui.topics.pca.row_labels import COLOUR_BY, ROW_LABELS
from mlgui.topics.pca.settings import COMPONENT_COUNT, PCASettings


class PCAMapSettings(PCASettings):
    k = replace(COMPONENT_COUNT, default=2)
    row_labels = ROW_LABELS
    colour_by = COLOUR_BY


class PCAMapScene(LabelledPCAScene[PCAMapSettings]):
    info = SceneInfo(
        title=msg("Countries"),
        question=msg("What do two new axes mean?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.pca.map_view:PCAMapView",
    )
    settings_class = PCAMapSettings
    data_requirements = DataRequirements(("countries", "penguins", "iris", "cancer"), is_supervised=False)

    def get_component_count(self, problem: PCAProblem, settings: PCAMapSettings) -> int:
        return settings.k

    def diagnose_run(self, result: RunResult[PCAMapSettings, PCAProblem, int]) -> list[Finding]:
        return diagnose_data(result) + diagnose_components(result.problem, result.settings.scaling)
