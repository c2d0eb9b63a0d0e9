"""Recommender systems."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="recommender",
    package=__name__,
    title=msg("Recommender"),
    group=msg("Unsupervised"),
    scene_classes={"fit": "fit:CollaborativeFilteringScene", "content": "content:ContentBasedScene"},
)
