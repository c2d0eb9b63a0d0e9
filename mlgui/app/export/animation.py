"""A run as an animated GIF."""

import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from mlgui.app.export.images import process_layout_events
from mlgui.app.panels.scene_frame import SceneFrame
from mlgui.app.state.scene_session import SceneSession
from mlgui.base.messages import InputError, msg
from mlgui.contract.scene import SceneKind
from mlgui.storage.atomic_write import write_atomically
from mlgui.widgets.event_loop import wait_until

MAX_FRAME_COUNT = 40
MIN_FRAME_MS = 140
MIN_ANIMATION_MS = 3000
LAST_FRAME_MS = 1500
MAX_FRAME_SIZE = 1100  # pixels, in each direction
COLOUR_COUNT = 128


def save_animation(
    widget: QWidget, frame: SceneFrame, path: Path, report_progress: Callable[[float], bool] = lambda _: True
) -> bool:
    """Write a GIF of `widget` over the run of `frame`, and return whether it was written.

    `report_progress` receives the fraction done, and returns False to cancel.
    """
    session = frame.session
    if session.kind is SceneKind.INSTANT or session.failure:
        raise InputError(msg("This scene has no steps to animate."))
    original_step = session.timeline.step
    session.seek(original_step)
    wait_until(lambda: frame.is_idle or not report_progress(0))
    steps = _select_steps(session)
    images = []
    is_cancelled = False
    for step in steps:
        session.seek(step)
        wait_until(lambda: frame.is_idle)
        process_layout_events()
        images.append(_capture_image(widget))
        is_cancelled = not report_progress(len(images) / len(steps))
        if is_cancelled:
            break
    else:
        write_atomically(path, _encode_gif(images))
    if session.timeline.is_playable:
        session.seek(original_step)
    else:
        session.follow_run()
    return not is_cancelled


def _select_steps(session: SceneSession) -> list[int]:
    """Return the steps to show. In an accelerating playback they are denser at the start, as it is."""
    timeline = session.timeline
    is_uniform = session.experiment.scene.playback.steps_per_second or session.kind is not SceneKind.STEPS
    fractions = np.linspace(0, 1, MAX_FRAME_COUNT) ** (1 if is_uniform else 2)
    step_count = timeline.last - timeline.first
    return sorted({round(timeline.first + step_count * fraction) for fraction in fractions.tolist()})


def _capture_image(widget: QWidget) -> Image.Image:
    grabbed = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    size = grabbed.width(), grabbed.height()
    image = Image.frombytes("RGB", size, bytes(grabbed.constBits()), "raw", "RGB", grabbed.bytesPerLine())
    image.thumbnail((MAX_FRAME_SIZE, MAX_FRAME_SIZE))
    return image.quantize(COLOUR_COUNT, Image.Quantize.FASTOCTREE)


def _encode_gif(images: list[Image.Image]) -> bytes:
    frame_ms = max(MIN_FRAME_MS, MIN_ANIMATION_MS // len(images))
    durations = [frame_ms] * (len(images) - 1) + [LAST_FRAME_MS]
    buffer = io.BytesIO()
    images[0].save(buffer, "GIF", save_all=True, append_images=images[1:], loop=0, duration=durations)
    return buffer.getvalue()
