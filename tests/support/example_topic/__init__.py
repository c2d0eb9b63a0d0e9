"""The example topic of docs/architecture.md. mypy checks it, and the contract suite runs it."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="example",
    package=__name__,
    title=msg("Example"),
    group=msg("Test"),
    scene_classes={"level": "moving_average:MovingAverageScene"},
)
