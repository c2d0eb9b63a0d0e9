"""Logistic regression and its decision boundaries."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="logistic",
    package=__name__,
    title=msg("Decision boundaries"),
    group=msg("Classification"),
    scene_classes={"fit": "fit:LogisticScene", "why": "loss_comparison:LossComparisonScene"},
)
