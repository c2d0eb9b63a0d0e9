"""Photo OCR: a pipeline of sliding windows."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="ocr",
    package=__name__,
    title=msg("Photo OCR"),
    group=msg("At scale"),
    scene_classes={
        "pipeline": "pipeline:PipelineScene",
        "word": "word:WordScene",
        "synthesis": "synthesis:SynthesisScene",
        "ceiling": "ceiling:CeilingScene",
        "pedestrians": "pedestrians:PedestriansScene",
    },
)
