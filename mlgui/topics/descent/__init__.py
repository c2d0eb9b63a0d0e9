"""Linear regression by gradient descent."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="descent",
    package=__name__,
    title=msg("Gradient descent"),
    group=msg("Regression"),
    scene_classes={
        "fit": "fit:DescentScene",
        "byhand": "manual_fit:ManualFitScene",
        "normal": "normal_equation:NormalEquationScene",
        "vectorise": "vectorise:VectorisationScene",
    },
)
