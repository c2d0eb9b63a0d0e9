"""Batch gradient descent with the sum over examples distributed among workers."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="mapreduce",
    package=__name__,
    title=msg("MapReduce"),
    group=msg("At scale"),
    scene_classes={"fit": "fit:MapReduceScene", "speedup": "speedup:SpeedupScene"},
)
