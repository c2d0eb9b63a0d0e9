"""Precision, recall and F₁, for skewed classes."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="metrics",
    package=__name__,
    title=msg("Precision and recall"),
    group=msg("Advice"),
    scene_classes={"threshold": "threshold:ClassifierThresholdScene"},
)
