"""The pedestrian detector on a generated street, with its training examples and its training cost."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.engine.ocr.pedestrian_detector import PERSON_HEIGHT, WINDOW_SHAPE, find_detections
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.plots.image_grid import make_image_drawing, tile_images
from mlgui.plots.marks import Curve, Mark
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.ocr.detector_trainer import ROUND_COUNT, UPDATES_PER_ROUND
from mlgui.topics.ocr.heat_map import ImageTransition
from mlgui.topics.ocr.overlay import (
    GREEN,
    RED,
    make_box_label,
    make_box_outlines,
    make_photo_drawing,
    make_photo_layer,
    make_wipe_image,
)
from mlgui.topics.ocr.pedestrians import (
    PedestriansProblem,
    PedestriansSettings,
    PedestriansState,
    evaluate_detections,
    generate_street,
    list_street_zooms,
)
from mlgui.topics.ocr.window_overlay import ScoredWindow, WindowOverlay
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"h_\Theta(x) = P(y = 1 \mid x;\ \Theta),\quad x:\ 64 \times 32"
UPDATES_PER_POINT = 10  # each point of the cost curve is a mean over so many; it divides `UPDATES_PER_ROUND`
MAX_SCORE_LABEL_COUNT = 30
MAX_UNMERGED_BOX_COUNT = 150

type PedestriansSnapshot = Snapshot[
    PedestriansSettings, PedestriansProblem, PedestriansState, ImageTransition
]


class PedestriansView(SceneView[PedestriansSnapshot]):
    left_width_percent = 62
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("A generated street"), msg("drag the window"))
        self.examples_plot = Plot(msg("Generated: y = 1, then y = 0"))
        self.cost_plot = Plot(msg("Training"))
        self.heat_map_plot = Plot(msg("Heat map"), msg("bright: likely a person"))
        self.patch_plot = Plot(msg("In the window"))
        self.side_plots = [self.heat_map_plot, self.patch_plot]
        self.lower_plots = [self.examples_plot, self.cost_plot]

    def draw_snapshot(self, snapshot: PedestriansSnapshot) -> Caption:
        photo, person_boxes = generate_street(snapshot.settings.street_number)
        detections, is_true_positive = evaluate_detections(snapshot.settings, snapshot.state)
        window = _select_window(snapshot)
        overlay = WindowOverlay(window, WINDOW_SHAPE, self.callbacks.drag_settings) if window else None
        marks = [make_photo_layer(photo)]
        if snapshot.state.is_merged:
            marks += _make_merged_marks(detections, is_true_positive)
        else:
            marks += _make_unmerged_marks(snapshot)
        if overlay:
            marks += overlay.make_marks()
        on_press = overlay.start_drag if overlay else None
        self.main_plot.draw(make_photo_drawing(photo, marks, on_press))
        heat_map = make_wipe_image(photo, snapshot.plot_data, snapshot.transition_progress)
        self.heat_map_plot.draw(make_photo_drawing(photo, [heat_map], on_press))
        self._draw_patch(photo, snapshot.settings.threshold, overlay)
        self._draw_training(snapshot)

        readouts = [
            (msg("People found"), f"{is_true_positive.sum()} / {len(person_boxes)}"),
            (msg("False alarms"), format_number((~is_true_positive).sum())),
        ]
        lines = _describe_step(snapshot, len(detections))
        return Caption(FORMULA, lines, readouts, _get_next_step_label(snapshot))

    def _draw_patch(self, photo: Pyramid, threshold: float, overlay: WindowOverlay | None) -> None:
        if overlay is None:
            self.patch_plot.draw(make_placeholder_drawing(msg("The scan has not begun.")))
            return
        positive_text = msg("person: {score:.2f}", score=overlay.window.score)
        negative_text = msg("nobody: {score:.2f}", score=overlay.window.score)
        self.patch_plot.draw(overlay.make_patch_drawing(photo, threshold, positive_text, negative_text))

    def _draw_training(self, snapshot: PedestriansSnapshot) -> None:
        trainer = snapshot.problem.trainer
        patches = np.array([*trainer.positive_patches, *trainer.negative_patches])
        self.examples_plot.draw(make_image_drawing(tile_images(patches, len(trainer.positive_patches))))

        costs = trainer.train_rounds(snapshot.state.round_count).costs  # cached by the run
        mean_costs: Array = np.reshape(costs, (-1, UPDATES_PER_POINT)).mean(axis=1)
        curve = Curve(UPDATES_PER_POINT * np.arange(1, len(mean_costs) + 1), mean_costs, name="J")
        x_axis = Axis(msg("Updates"), (0, ROUND_COUNT * UPDATES_PER_ROUND), integer_ticks=True)
        cost_span = (mean_costs.min(initial=0.01) / 1.3, 1.3 * mean_costs.max(initial=0.1))
        self.cost_plot.draw(Drawing([curve], x_axis, Axis(msg("Cost J"), cost_span, log=True)))


def _select_window(snapshot: PedestriansSnapshot) -> ScoredWindow | None:
    """Return the window to show, or None before the first scan."""
    score_maps = snapshot.state.score_maps
    if not score_maps:
        return None
    if snapshot.transition_progress < 1 and not snapshot.state.is_merged:
        return ScoredWindow.from_scan_progress(score_maps[-1], snapshot.transition_progress)
    if position := snapshot.settings.window:
        return ScoredWindow.from_position(score_maps, *position)
    return ScoredWindow.from_max_score(score_maps[-1])


def _make_merged_marks(detections: Array, is_true_positive: Array) -> list[Mark]:
    """Outline `detections` (k, 5) in green or red, and label the first ones with their scores."""
    labels = [
        make_box_label(f"{detection[4]:.2f}", detection[:4], GREEN if is_correct else RED, font_size=12)
        for detection, is_correct in zip(detections[:MAX_SCORE_LABEL_COUNT], is_true_positive, strict=False)
    ]
    return [
        *make_box_outlines(detections[is_true_positive, :4], GREEN, 2.5),
        *make_box_outlines(detections[~is_true_positive, :4], RED, dashed=True),
        *labels,
    ]


def _make_unmerged_marks(snapshot: PedestriansSnapshot) -> list[Mark]:
    """Outline the windows above the threshold, except at a zoom whose scan is still being animated."""
    score_maps = snapshot.state.score_maps
    if snapshot.transition_progress < 1:
        score_maps = score_maps[:-1]
    detections = find_detections(score_maps, snapshot.settings.threshold)
    return make_box_outlines(detections[:MAX_UNMERGED_BOX_COUNT, :4], GREEN, 1)


def _describe_step(snapshot: PedestriansSnapshot, merged_count: int) -> list[Text]:
    score_maps = snapshot.state.score_maps
    lines: list[Text] = []
    if snapshot.state.is_merged:
        lines.append(
            msg(
                "{hits} windows fire. Merging those that overlap leaves {count}.",
                hits=len(find_detections(score_maps, snapshot.settings.threshold)),
                count=merged_count,
            )
        )
    elif score_maps:
        lines.append(
            msg(
                "{count} windows look for people about {size:.0f} pixels tall.",
                count=score_maps[-1].scores.size,
                size=score_maps[-1].zoom * PERSON_HEIGHT,
            )
        )
    lines.append(msg("It learns from drawn figures, so it would not find real people."))
    return lines


def _get_next_step_label(snapshot: PedestriansSnapshot) -> Text:
    state = snapshot.state
    if state.round_count < ROUND_COUNT:
        return msg("Train")
    if len(state.score_maps) < len(list_street_zooms(snapshot.settings)):
        return msg("Next scale")
    return msg("Done") if state.is_merged else msg("Merge")
