"""Neural networks: training, logic gates, back-propagation, gradient checking and autonomous driving."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="network",
    package=__name__,
    title=msg("Neural networks"),
    group=msg("Classification"),
    scene_classes={
        "fit": "playground:PlaygroundScene",
        "gates": "gates:GatesScene",
        "backprop": "backprop:BackpropScene",
        "gradcheck": "gradient_checking:GradientCheckScene",
        "starts": "restarts:NetworkRestartsScene",
        "steering": "steering:SteeringScene",
    },
)
