"""The course's network for handwritten digits."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="digits",
    package=__name__,
    title=msg("Digits"),
    group=msg("Classification"),
    scene_classes={"fit": "fit:DigitTrainingScene", "draw": "draw:DigitDrawingScene"},
)
