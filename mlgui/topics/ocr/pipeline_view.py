"""Each stage of the pipeline on a photo: the scores, the regions, one region's characters, and the words."""

from functools import partial

import numpy as np

from mlgui.base.messages import Text, format_number, msg
from mlgui.engine.ocr.architectures import DETECTOR_CAP_HEIGHT, DETECTOR_WINDOW
from mlgui.engine.ocr.pyramid import Pyramid
from mlgui.engine.ocr.text_detection import MAX_REGION_COUNT, MIN_ASPECT_RATIO, Region
from mlgui.engine.ocr.word_recognition import LineRecognition
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import CachedLayer, Curve, Mark
from mlgui.plots.plot import Plot, make_placeholder_drawing
from mlgui.plots.raster_marks import RasterImage
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import DragHandler, Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.ocr.heat_map import ImageTransition
from mlgui.topics.ocr.overlay import (
    GREEN,
    RED,
    WHITE,
    YELLOW,
    PressHandler,
    make_box_label,
    make_box_outlines,
    make_photo_drawing,
    make_photo_layer,
    make_region_outlines,
    make_wipe_image,
)
from mlgui.topics.ocr.pipeline import PipelineSettings, PipelineStage, PipelineState, list_pipeline_zooms
from mlgui.topics.ocr.problem import OcrProblem
from mlgui.topics.ocr.strip_drawing import STRIP_LEGEND, make_strip_drawing
from mlgui.topics.ocr.window_overlay import ScoredWindow, WindowOverlay
from mlgui.views.scene_view import Caption, SceneView

FORMULA = r"h_\Theta(x) = P(y = 1 \mid x;\ \Theta)"
MAX_WORD_LABEL_COUNT = 40  # the tallest words are labelled
MAX_HIT_DISTANCE = 0.7  # from a region's centre line, in cap heights
MIN_DEFAULT_WINDOW_SCORE = 0.9
MAX_SHOWN_SCALE_COUNT = 5
MAX_THUMBNAIL_WIDTH = 400  # pixels
STAGE_TITLES = {
    PipelineStage.SCAN: msg("1. Text detection"),
    PipelineStage.THRESHOLD: msg("1. Text detection"),
    PipelineStage.EXPANSION: msg("1. Text detection"),
    PipelineStage.REGIONS: msg("1. Text detection"),
    PipelineStage.SPLITS: msg("2. Character segmentation"),
    PipelineStage.CHARACTERS: msg("3. Character recognition"),
    PipelineStage.WORDS: msg("The words"),
}
NEXT_STEP_LABELS = {
    PipelineStage.SCAN: msg("Threshold"),
    PipelineStage.THRESHOLD: msg("Expand"),
    PipelineStage.EXPANSION: msg("Find regions"),
    PipelineStage.REGIONS: msg("Split"),
    PipelineStage.SPLITS: msg("Classify"),
    PipelineStage.CHARACTERS: msg("Words"),
    PipelineStage.WORDS: msg("Done"),
}

type PipelineSnapshot = Snapshot[PipelineSettings, OcrProblem, PipelineState, ImageTransition]


class PipelineView(SceneView[PipelineSnapshot]):
    left_width_percent = 62
    draws_pins = False

    def create_plots(self) -> None:
        self.main_plot = Plot(STAGE_TITLES[PipelineStage.SCAN])
        self.region_plot = Plot(msg("One region"))
        self.heat_map_plot = Plot(msg("Heat map"))
        self.patch_plot = Plot(msg("In the window"), msg("drag it on the photo"))
        self.side_plots = [self.heat_map_plot, self.patch_plot]
        self.lower_plots = [self.region_plot]

    def draw_snapshot(self, snapshot: PipelineSnapshot) -> Caption:
        state = snapshot.state
        photo = snapshot.problem.photo
        selected = _select_recognition(snapshot)
        window = _select_window(snapshot)
        overlay = WindowOverlay(window, DETECTOR_WINDOW, self.callbacks.drag_settings) if window else None

        def handle_press(pointer: Pointer) -> DragHandler | None:
            x = pointer.point[0]
            y = -pointer.point[1]
            is_on_region = any(_compute_distance(region, x, y) < MAX_HIT_DISTANCE for region in state.regions)
            if is_on_region:
                self.callbacks.drag_settings({"follow": (x, y)})
            if overlay and (overlay.contains_pointer(pointer) or not is_on_region):
                return overlay.start_drag(pointer)
            return None

        marks = [make_photo_layer(photo), *_make_detection_marks(state, selected)]
        if overlay:
            marks += overlay.make_marks()
        hint = (
            msg("click a region to follow it") if state.regions else msg("open, drop or paste your own photo")
        )
        self.main_plot.set_title(STAGE_TITLES[state.stage])
        self.main_plot.draw(make_photo_drawing(photo, marks, handle_press), hint=hint)
        self._draw_heat_map(snapshot, overlay, handle_press)
        self._draw_patch(snapshot, overlay)
        self._draw_region(snapshot, selected)
        return _make_caption(snapshot)

    def _draw_heat_map(
        self, snapshot: PipelineSnapshot, overlay: WindowOverlay | None, on_press: PressHandler
    ) -> None:
        photo = snapshot.problem.photo
        marks = [
            make_wipe_image(photo, snapshot.plot_data, snapshot.transition_progress),
            *make_region_outlines(snapshot.state.narrow_regions, RED, 1),
        ]
        if overlay:
            marks += make_box_outlines([overlay.box], YELLOW, 1.5)
        match snapshot.state.stage:
            case PipelineStage.SCAN:
                hint = msg("bright: likely text")
            case PipelineStage.THRESHOLD:
                hint = msg("white: found")
            case _:
                hint = msg("white: found · blue: expanded")
        self.heat_map_plot.draw(make_photo_drawing(photo, marks, on_press), hint=hint)

    def _draw_patch(self, snapshot: PipelineSnapshot, overlay: WindowOverlay | None) -> None:
        if overlay is None:
            self.patch_plot.draw(make_placeholder_drawing(msg("The scan has not begun.")))
            return
        drawing = overlay.make_patch_drawing(
            snapshot.problem.photo,
            snapshot.settings.threshold,
            positive_text=msg("text: {score:.2f}", score=overlay.window.score),
            negative_text=msg("no text: {score:.2f}", score=overlay.window.score),
        )
        self.patch_plot.draw(drawing)

    def _draw_region(self, snapshot: PipelineSnapshot, selected: LineRecognition | None) -> None:
        """Draw the `selected` region's characters, or the scanned scales before any region is split."""
        stage = snapshot.state.stage
        if selected:
            progress = snapshot.transition_progress
            scanned_fraction = progress if stage is PipelineStage.SPLITS else 1
            labelled_fraction = {PipelineStage.SPLITS: 0, PipelineStage.CHARACTERS: progress}.get(stage, 1)
            self.region_plot.set_title(msg("One region"))
            self.region_plot.draw(
                make_strip_drawing(selected, scanned_fraction, labelled_fraction), STRIP_LEGEND
            )
        elif stage > PipelineStage.REGIONS:
            self.region_plot.draw(make_placeholder_drawing(msg("No region looks like a line of text.")))
        else:
            legend = [LegendEntry(msg("the window keeps its size; the photo shrinks"), "model", "s", "ring")]
            self.region_plot.set_title(msg("The photo at each scale"))
            self.region_plot.draw(_make_pyramid_drawing(snapshot), legend)


def _compute_distance(region: Region, x: float, y: float) -> float:
    """Return the distance of the photo's point (`x`, `y`) from the region's centre line, in cap heights."""
    x_distance = max(region.left - x, x - region.right, 0)
    return float(np.hypot(x_distance, y - region.get_centre_y(x))) / region.cap_height


def _select_recognition(snapshot: PipelineSnapshot) -> LineRecognition | None:
    """Return the best recognition among those nearest to `selected_point`, or among all if it is None."""
    recognitions = snapshot.state.recognitions
    point = snapshot.settings.selected_point
    if point and recognitions:
        distances = [_compute_distance(recognition.strip.region, *point) for recognition in recognitions]
        max_distance = max(MAX_HIT_DISTANCE, min(distances))
        recognitions = tuple(
            recognition
            for recognition, distance in zip(recognitions, distances, strict=True)
            if distance <= max_distance
        )

    def compute_priority(recognition: LineRecognition) -> float:
        return sum(word.priority for word in recognition.words) * recognition.strip.region.score

    return max(recognitions, key=compute_priority, default=None)


def _select_window(snapshot: PipelineSnapshot) -> ScoredWindow | None:
    """Return the window to show, or None before the first scan."""
    score_maps = snapshot.state.score_maps
    if not score_maps:
        return None
    is_scanning = snapshot.state.stage is PipelineStage.SCAN
    if is_scanning and snapshot.transition_progress < 1:
        return ScoredWindow.from_scan_progress(score_maps[-1], snapshot.transition_progress)
    if position := snapshot.settings.window:
        return ScoredWindow.from_position(score_maps, *position)
    if is_scanning:
        return ScoredWindow.from_max_score(score_maps[-1])
    # Prefer the smallest window with a high score, because it covers least of the photo.
    windows = [ScoredWindow.from_max_score(score_map) for score_map in score_maps]
    confident_windows = [window for window in windows if window.score > MIN_DEFAULT_WINDOW_SCORE]
    return confident_windows[-1] if confident_windows else max(windows, key=lambda window: window.score)


def _make_detection_marks(state: PipelineState, selected: LineRecognition | None) -> list[Mark]:
    """Outline the words at the last stage, and the regions before it."""
    if state.stage is PipelineStage.WORDS:
        tallest_words = sorted(state.words, key=lambda word: word.box[1] - word.box[3])[:MAX_WORD_LABEL_COUNT]
        labels = [make_box_label(word.text, word.box, GREEN) for word in tallest_words]
        return [*make_box_outlines([word.box for word in state.words], GREEN), *labels]
    marks: list[Mark] = []
    if state.stage is PipelineStage.REGIONS:
        marks += make_region_outlines(state.narrow_regions, RED, 1.5, dashed=True)
    marks += make_region_outlines(state.regions, GREEN, 1.5)
    if selected:
        marks += make_region_outlines([selected.strip.region], WHITE, 3)
    return marks


def _make_pyramid_drawing(snapshot: PipelineSnapshot) -> Drawing:
    """Draw the photo at the latest zooms, side by side and to scale, each with the detector's window."""
    photo = snapshot.problem.photo
    window_height, window_width = DETECTOR_WINDOW
    scanned_count = max(1, len(snapshot.state.score_maps))
    zooms = list_pipeline_zooms(snapshot.problem, snapshot.settings)[:scanned_count][-MAX_SHOWN_SCALE_COUNT:]
    marks: list[Mark] = []
    left = 0.0
    for zoom in zooms:
        outline_x = left + window_width * np.array([0, 1, 1, 0, 0])
        outline_y = photo.height / zoom - window_height * np.array([0, 0, 1, 1, 0])
        marks += [
            CachedLayer((photo, zoom, left), partial(_make_thumbnail, photo, zoom, left)),
            Curve(outline_x, outline_y, "model", width=2),
        ]
        left += max(photo.width / zoom, window_width) * 1.06
    max_height = photo.height / zooms[-1]
    y_axis = Axis("", (min(0, max_height - window_height), max_height + 1))
    return Drawing(marks, Axis("", (-1, left)), y_axis, aspect_ratio=1, hide_axes=True)


def _make_thumbnail(photo: Pyramid, zoom: float, left: float) -> list[Mark]:
    """Return `photo` reduced by `zoom`, with its bottom left corner at (`left`, 0)."""
    pixels = photo.resize_photo(max(zoom, photo.width / MAX_THUMBNAIL_WIDTH))
    x_range = (left, left + photo.width / zoom)
    return [RasterImage(pixels, smooth=False, x_range=x_range, y_range=(0, photo.height / zoom))]


def _make_caption(snapshot: PipelineSnapshot) -> Caption:
    state = snapshot.state
    lines = [
        _describe_stage(state, snapshot.settings),
        msg("For Latin letters and digits only, roughly horizontal."),
    ]
    readouts = [
        (msg("Windows scored"), format_number(state.window_count)),
        (msg("Words"), str(len(state.words)) if state.stage is PipelineStage.WORDS else "—"),
    ]
    has_next_zoom = len(state.score_maps) < len(list_pipeline_zooms(snapshot.problem, snapshot.settings))
    next_step = msg("Next scale") if has_next_zoom else NEXT_STEP_LABELS[state.stage]
    return Caption(FORMULA, lines, readouts, next_step)


def _describe_stage(state: PipelineState, settings: PipelineSettings) -> Text:
    match state.stage:
        case PipelineStage.SCAN:
            if not state.score_maps:
                return msg("A classifier will score a window at every place and size.")
            return msg(
                "{count} windows look for letters about {size:.0f} pixels tall.",
                count=state.score_maps[-1].scores.size,
                size=state.score_maps[-1].zoom * DETECTOR_CAP_HEIGHT,
            )
        case PipelineStage.THRESHOLD:
            return msg("Windows that score over {threshold} turn white.", threshold=settings.threshold)
        case PipelineStage.EXPANSION:
            return msg(
                "Each spreads {pixels} pixels sideways, which joins letters into lines.",
                pixels=settings.expansion,
            )
        case PipelineStage.REGIONS:
            return msg(
                "Green: {kept} regions kept. "
                "Red: {rejected} rejected, as their width is under {aspect} heights.",
                kept=len(state.regions),
                rejected=len(state.narrow_regions),
                aspect=MIN_ASPECT_RATIO,
            )
        case PipelineStage.SPLITS:
            return msg("A second classifier slides along each region, and looks for gaps between letters.")
        case PipelineStage.CHARACTERS:
            return msg("A third names each piece. Its runners-up are in grey.")
        case PipelineStage.WORDS:
            text = " ".join(word.text for word in state.words)
            if len(state.regions) == MAX_REGION_COUNT:
                return msg(
                    "Only the best {count} regions are read: {text}", count=MAX_REGION_COUNT, text=text
                )
            return msg("It reads: {text}", text=text) if text else msg("It finds no words in this photo.")
