"""Renders the window off screen to a file, for `mlgui shot`."""

from pathlib import Path

from mlgui.app.export import images
from mlgui.app.export.animation import save_animation
from mlgui.app.startup import initialise_application
from mlgui.app.window import appearance
from mlgui.app.window.main_window import MainWindow, OpenTarget
from mlgui.base.messages import InputError, get_language, msg
from mlgui.contract.scene import SceneKind
from mlgui.topics import TOPICS
from mlgui.widgets.event_loop import wait_until


def save_screenshot(
    target: OpenTarget,
    theme_name: str | None,
    size: tuple[int, int],
    step: int | None,
    path: Path,
    present: bool = False,
) -> None:
    """Save the window, of `size` pixels, at `step` or else the end of the run. A GIF holds the whole run."""
    initialise_application()
    appearance.apply_appearance(theme_name or "light", 1.0, get_language())
    window = MainWindow(TOPICS, target)
    window.setFixedSize(*size)
    if present:
        window.is_presenting = True
        window.rebuild_contents()
    frame = window.frame
    session = frame.session
    if session.timeline.is_playing:
        session.follow_run()
    window.show()
    try:
        wait_until(lambda: frame.is_idle)
        if step is None and session.kind is SceneKind.STREAM and not session.timeline.step:
            step = session.experiment.values["iterations"]
        if step is not None:
            session.seek(step)
            wait_until(lambda: frame.is_idle)
        if session.failure:
            raise session.failure
        suffix = path.suffix.lower()
        if suffix not in (".png", ".svg", ".gif"):
            raise InputError(msg("The picture's name must end in .png, .svg or .gif."))
        images.process_layout_events()
        if suffix == ".gif":
            save_animation(window, frame, path)
        else:
            images.save_image(window, path)
    finally:
        window.close()
