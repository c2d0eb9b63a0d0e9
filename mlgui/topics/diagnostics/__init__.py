"""Bias and variance: deciding what to try next."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="diagnostics",
    package=__name__,
    title=msg("Bias and variance"),
    group=msg("Advice"),
    scene_classes={
        "curves": "curves:DiagnosticCurvesScene",
        "remedies": "interventions:RemediesScene",
        "selection": "model_selection:ModelSelectionScene",
        "data": "data_size:DataSizeScene",
    },
)
