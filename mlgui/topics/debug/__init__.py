"""Optimisers on test surfaces or on the user's cost function, and the diagnosis of cost logs."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="debug",
    package=__name__,
    title=msg("Your own run"),
    group=msg("Yours"),
    scene_classes={"surfaces": "surfaces:SurfacesScene", "log": "log:LogScene"},
)
