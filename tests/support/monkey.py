"""A seeded monkey test of the window. For a long run: python -m tests.support.monkey ACTIONS SEED"""

import sys
import tempfile
import threading
import time
import traceback
import warnings
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLineEdit, QMenu

from mlgui.app.export import images
from mlgui.app.panels.import_dialog import ImportDialog
from mlgui.app.startup import initialise_application
from mlgui.app.state.state_directory import StateDirectory
from mlgui.app.window import appearance
from mlgui.app.window.main_window import MainWindow
from mlgui.base.messages import LANGUAGES, InputError
from mlgui.plots.viewport import Viewport
from mlgui.storage import lesson_file, session_file
from mlgui.topics import TOPICS
from mlgui.widgets.buttons import ComboBox
from mlgui.widgets.event_loop import wait_until
from mlgui.widgets.slider import Slider

LEFT = Qt.MouseButton.LeftButton
KEYS = (Qt.Key.Key_Space, Qt.Key.Key_Comma, Qt.Key.Key_Period, Qt.Key.Key_Escape)
ENTRY_TEXTS = ("", "0", "1", "3", "-1", "0.001", "12", "1, 2", "1e-300", "nan", "word", "<b>字")
ACTION_WEIGHTS = {
    "drag_slider": 60,
    "drag_on_plot": 50,
    "click_button": 70,
    "select_option": 30,
    "press_key": 30,
    "undo_or_redo": 20,
    "switch_topic": 12,
    "type_text": 10,
    "open_lesson": 3,
    "save_session": 2,
    "reopen_session": 2,
    "open_data_file": 2,
    "export_image": 1,
    "resize_window": 3,
    "change_appearance": 1,
    "reset_topic": 4,
    "check_plots": 3,
}


class Monkey:
    def __init__(self, seed, directory, topics=TOPICS):
        self.random = Random(seed)
        self.directory = directory
        self.failures = []
        self.session_path = directory / "monkey.mlgui"
        self.topic_ids = [topic.id for topic in topics]
        self.window = MainWindow(TOPICS, self.topic_ids[0], StateDirectory(directory))
        self.window.resize(1280, 720)
        self.window.show()

    def sample_widget(self, kind, is_usable=lambda _: True):
        """Return a list of one random visible, enabled widget of `kind`, or an empty list."""
        page = self.window.page
        bar = self.window.lesson_bar
        heading = [*page.scenes.buttons.values(), *(b for b in page.buttons if b is not page.present_button)]
        candidates = [*page.frame.findChildren(kind), *bar.findChildren(kind), *heading]
        matches = [
            w for w in candidates if isinstance(w, kind) and w.isVisible() and w.isEnabled() and is_usable(w)
        ]
        return self.random.sample(matches, min(1, len(matches)))

    def drag_randomly(self, widget):
        points = [
            QPoint(self.random.randint(0, widget.width()), self.random.randint(0, widget.height()))
            for _ in range(3)
        ]
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
            QApplication.processEvents()
        QTest.mouseRelease(widget, LEFT, pos=points[-1])

    def drag_slider(self):
        for slider in self.sample_widget(Slider):
            self.drag_randomly(slider)

    def drag_on_plot(self):
        for plot in self.sample_widget(Viewport):
            self.drag_randomly(plot.viewport())

    def click_button(self):
        """Click any button except Open, whose modal dialog would block."""
        for button in self.sample_widget(
            QAbstractButton, lambda b: b is not self.window.frame.data_panel.open_button
        ):
            QTest.mouseClick(button, LEFT)
        for popup in QApplication.topLevelWidgets():
            if isinstance(popup, QDialog | QMenu):
                popup.close()

    def type_text(self):
        """Type in any entry except the scheduler's address, which would use the network."""
        address = self.window.frame.settings_panel.controls.get("address")
        for entry in self.sample_widget(QLineEdit, lambda e: not (address and address.isAncestorOf(e))):
            entry.selectAll()
            entry.insert(self.random.choice(ENTRY_TEXTS))
            QTest.keyClick(entry, Qt.Key.Key_Return)

    def select_option(self):
        """Use any combo box except the one that offers Dask, which would start a cluster."""
        for combo in self.sample_widget(ComboBox, lambda c: c.count() and c.findData("dask") < 0):
            index = self.random.randrange(combo.count())
            combo.setCurrentIndex(index)
            combo.activated.emit(index)

    def press_key(self):
        QTest.keyClick(self.window.frame, self.random.choice(KEYS))

    def undo_or_redo(self):
        session = self.window.frame.session
        self.random.choice([session.undo, session.undo, session.redo])()

    def switch_topic(self):
        self.window.show_topic(self.random.choice(self.topic_ids))

    def open_lesson(self):
        self.window.open(
            self.random.choice(
                [e for e in lesson_file.get_built_in_lessons().values() if e.topic in self.topic_ids]
            ).path
        )

    def save_session(self):
        session_file.save_session(self.session_path, self.window.frame.session.state)

    def reopen_session(self):
        self.window.open(self.session_path)

    def open_data_file(self):
        rng = np.random.default_rng(self.random.getrandbits(32))
        X = rng.normal(size=(rng.choice([2, 30, 500]), rng.integers(1, 5))) * 10.0 ** rng.integers(-3, 6)
        y = rng.integers(0, rng.choice([2, 3, 1000]), len(X))
        path = self.directory / f"{rng.integers(3)}.csv"
        np.savetxt(path, np.column_stack([X, y]), "%.6g", ",")
        self.window.open(path)
        wait_until(lambda: not self.window.frame.data_panel.loader.worker.busy)
        for dialog in self.window.findChildren(ImportDialog):
            wait_until(lambda dialog=dialog: dialog.is_ready)
            dialog.use_button.click()

    def export_image(self):
        images.save_image(self.window.frame, self.directory / self.random.choice(["a.png", "a.svg"]))

    def resize_window(self):
        self.window.resize(self.random.randint(900, 1400), self.random.randint(600, 860))

    def change_appearance(self):
        choices = {"language": LANGUAGES, "theme": ("light", "dark"), "text_size": ("1.0", "1.15")}
        key = self.random.choice([*choices, None])
        if key:
            self.window.set_preference(key, self.random.choice(choices[key]))
        else:
            self.window.toggle_presenting()

    def reset_topic(self):
        self.window.workspace.reset_topic(self.window.page.topic)

    def wait_until_idle(self, timeout):
        """Pause playback, and return whether the window became idle within `timeout`."""
        deadline = time.monotonic() + timeout
        while not self.window.frame.is_idle or self.window.frame.session.timeline.is_playing:
            if time.monotonic() > deadline:
                return False
            session = self.window.frame.session
            if session.timeline.is_playing:
                session.seek(session.timeline.step)
            self.process_events()
        return True

    def check_plots(self):
        """Assert that the plots on screen equal the current experiment drawn from scratch."""
        if not self.wait_until_idle(1):  # a slider's extreme value may start a run that takes minutes
            self.reset_topic()
            assert self.wait_until_idle(180), "the window is not idle 180 s after a reset"
        frame = self.window.frame
        session = frame.session
        plots = [plot.viewport for plot in frame.view.plots if plot.viewport.isVisible()]
        if session.failure:
            return
        snapshot = session.snapshot
        expected = session.experiment
        assert snapshot.experiment.has_same_run_as(expected), "the snapshot is from an earlier run"
        assert snapshot.step == session.timeline.step, "the snapshot is not at the cursor's step"
        assert expected.view_values.items() <= snapshot.settings.to_dict().items(), (
            "the snapshot has stale view settings"
        )
        images.process_layout_events()
        for plot in plots:
            self.check_screen(plot)
        actual_images = [plot.grab().toImage() for plot in plots]
        for plot in plots:
            plot.canvas.set_marks(())  # with its cached layers
        session.snapshot_changed.emit()
        for plot, image in zip(plots, actual_images, strict=True):
            plot.draw(plot.drawing)  # a view may skip a plot that has not changed
            self.assert_images_equal(image, plot.grab().toImage())

    def check_screen(self, plot):
        """Assert that a repaint changes nothing. It grabs the screen, since `QWidget.grab` repaints."""
        if QApplication.platformName() == "offscreen":  # on a real screen, other windows may cover it
            area = QRect(plot.mapTo(self.window, QPoint()), plot.size()).getRect()
            grab = partial(self.window.screen().grabWindow, self.window.winId(), *area)
            before = grab().toImage()
            plot.viewport().repaint()
            self.assert_images_equal(before, grab().toImage())

    def assert_images_equal(self, actual, expected):
        assert actual == expected, "the plot on screen differs from a redrawn one"

    def process_events(self):
        time.sleep(0.002)
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def record_failure(self, description):
        self.failures.append(description)
        experiment = self.window.frame.session.experiment
        print(
            experiment.scene.topic_id,
            experiment.scene.id,
            experiment.values,
            description,
            sep="\n",
            flush=True,
        )

    def perform_actions(self, count):
        for name in self.random.choices(list(ACTION_WEIGHTS), list(ACTION_WEIGHTS.values()), k=count):
            try:
                getattr(self, name)()
                self.process_events()
                if not isinstance(failure := self.window.frame.session.failure, InputError | None):
                    raise failure
            except Exception:
                self.record_failure(traceback.format_exc())
                self.reset_topic()


def main(count, seed):
    import psutil

    initialise_application()
    appearance.apply_appearance("light", 1.0, "en")
    with tempfile.TemporaryDirectory() as directory:
        monkey = Monkey(seed, Path(directory))
        sys.excepthook = lambda *exception_info: monkey.record_failure(
            "".join(traceback.format_exception(*exception_info))
        )
        threading.excepthook = lambda arguments: sys.excepthook(*arguments[:3])
        warnings.showwarning = lambda text, *_: monkey.record_failure(
            f"{text}\n{''.join(traceback.format_stack()[-8:])}"
        )

        def handle_qt_message(kind, _, text):
            if kind != QtMsgType.QtDebugMsg and "This plugin does not support" not in text:
                monkey.record_failure(text)

        qInstallMessageHandler(handle_qt_message)
        for action_count in range(500, count + 1, 500):
            monkey.perform_actions(500)
            megabytes = psutil.Process().memory_info().rss >> 20
            threads = threading.active_count()
            print(
                f"actions {action_count}, failures {len(monkey.failures)}, MB {megabytes}, threads {threads}",
                flush=True,
            )
        monkey.window.close()
        time.sleep(2)
        remaining_threads = [
            thread.name for thread in threading.enumerate() if thread is not threading.main_thread()
        ]
        print("remaining threads:", remaining_threads)
    return bool(monkey.failures or remaining_threads)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
