"""The implementation of `mlgui.debug`, which runs the debug topic inside the user's process."""

import sys
import threading
from collections.abc import Callable
from typing import Any

from mlgui.base.display import has_display
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import run_and_report
from mlgui.topics.debug.user_function import UserFunctionScene, UserFunctionTopic
from mlgui.topics.debug.user_objective import UserObjective


class DebugOutcome(dict[str, Any]):
    """The object that `mlgui run --json` prints, or one of its findings. Keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def _has_ipython_qt_loop() -> bool:
    """Return whether IPython runs a Qt event loop (`%gui qt`), so that the window need not block."""
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    return str(getattr(shell, "active_eventloop", "")).startswith("qt")


def debug_cost_function(
    cost: Callable[..., Any],
    gradient: Callable[..., Any] | None,
    theta0: Any,
    show: bool,
    settings: dict[str, Any],
) -> DebugOutcome | None:
    """See `mlgui.debug`. The other solvers are compared by default only if there is a window to show them."""
    scene = UserFunctionScene(UserObjective(cost, gradient, theta0))
    changes = {"race": show, **settings}
    experiment = Experiment.from_scene(scene, **changes)
    if not show:
        outcome = run_and_report(experiment)
        return DebugOutcome(outcome, findings=[DebugOutcome(finding) for finding in outcome["findings"]])
    if threading.current_thread() is not threading.main_thread():
        raise RuntimeError(
            "mlgui.debug can open its window only on the main thread; pass show=False elsewhere"
        )
    if not has_display():
        raise RuntimeError("there is no display for mlgui.debug to open a window on; pass show=False")
    from mlgui.app.embedded import show_embedded_window  # imported here, so that show=False needs no Qt

    topic = UserFunctionTopic.from_scene(scene)
    show_embedded_window(topic, experiment, block=not _has_ipython_qt_loop())
    return None
