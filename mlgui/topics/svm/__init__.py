"""Support vector machines and their kernels."""

from mlgui.base.messages import msg
from mlgui.contract.topic import Topic

TOPIC = Topic(
    id="svm",
    package=__name__,
    title=msg("SVM kernels"),
    group=msg("Classification"),
    scene_classes={
        "fit": "fit:SvmFitScene",
        "margin": "margin:MarginScene",
        "landmarks": "landmarks:LandmarksScene",
        "search": "search:GridSearchScene",
    },
)
