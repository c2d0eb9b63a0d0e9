"""Photo OCR: whole scenes, on built-in photos and on image files."""

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont
from pytest import approx

from benchmarks.ocr import compute_accuracy, compute_f_score, load_ground_truth, recognise_with_mlgui
from mlgui.base.messages import InputError
from mlgui.base.resources import get_resource_path
from mlgui.engine.ocr.boxes import compute_iou
from mlgui.runtime.report import run_and_report
from tests.support.builders import compute_results, create_experiment, get_finding_codes

pytestmark = pytest.mark.slow


def recognise_words(data, scene="pipeline", **settings):
    return compute_results("ocr", data, scene, **settings)["words"]


def get_texts(words):
    return [word["text"].lower() for word in words]


def draw_sign(size=(640, 480), mode="RGB", background="navy", foreground="white"):
    """Return an image of one word, drawn by Pillow in the application's font, and the word's box."""
    image = Image.new(mode, size, background)
    font = ImageFont.truetype(get_resource_path("assets", "fonts", "BIZUDPGothic-Bold.ttf"), size[0] // 10)
    draw = ImageDraw.Draw(image)
    position = (size[0] // 8, size[1] // 5)
    draw.text(position, "Station", foreground, font)
    return image, draw.textbbox(position, "Station", font)


@pytest.mark.parametrize(
    "source, expected",
    [
        ("shop", "corner bakery since 1987 open"),
        ("road", "harbour 12 airport 7 drive slowly"),
        ("cafe", "fresh coffee all day"),
    ],
)
def test_pipeline_recognises_built_in_photos(source, expected):
    assert sorted(get_texts(recognise_words(source))) == sorted(expected.split())


def test_typed_text_is_recognised_and_non_latin_text_is_rejected():
    assert get_texts(recognise_words("cafe", text="Exam at noon")) == ["exam", "at", "noon"]
    assert get_texts(recognise_words("cafe", text="Room 214")) == ["room", "214"]
    assert get_texts(recognise_words("plaque", "word", text="Weekend")) == ["weekend"]
    with pytest.raises(InputError, match="Latin"):
        recognise_words("cafe", text="駅")


@pytest.mark.parametrize("name", ["chelsea", "coffee"])
def test_photo_without_text_gives_no_words(name):
    assert recognise_words(get_resource_path("datasets", f"{name}.png")) == []


@pytest.mark.parametrize(
    "kind", ["plain", "phone", "grey", "sixteen bits", "transparent", "transparent with white text", "cmyk"]
)
def test_boxes_use_pixel_coordinates_of_the_upright_original(kind, tmp_path):
    file = tmp_path / ("sign.jpg" if kind in ("phone", "cmyk") else "sign.PNG")
    options = {}
    image, box = draw_sign((4000, 3000) if kind == "phone" else (640, 480))
    if kind == "phone":
        image = image.transpose(Image.Transpose.ROTATE_90)
        options["exif"] = Image.Exif()
        options["exif"][ExifTags.Base.Orientation] = 6
    elif kind.startswith("transparent"):
        image, _ = draw_sign(
            mode="RGBA", background=(0, 0, 0, 0), foreground="white" if "white" in kind else "black"
        )
    elif kind == "sixteen bits":
        image = Image.fromarray(np.asarray(image.convert("L")).astype(np.uint16) * 257)
    else:
        image = image.convert({"grey": "L", "cmyk": "CMYK"}.get(kind, "RGB"))
    image.save(file, **options)
    (word,) = recognise_words(file)
    assert word["text"] == "Station"
    assert compute_iou(np.array(word["box"]), np.array(box)).item() > 0.65


def test_large_stride_gives_missed_text_finding_with_a_working_fix():
    large_stride = create_experiment("ocr", "shop", "pipeline", stride=24)
    (finding,) = run_and_report(large_stride)["findings"]
    assert finding["code"] == "missed-text"
    assert get_finding_codes(run_and_report(large_stride.with_settings(finding["fix"]))) == []


def test_synthetic_data_helps_unless_the_model_has_high_bias():
    def compute_gain(run_report):
        baseline, *_, augmented, _ = (curve["test_accuracy"][-1] for curve in run_report["results"]["curves"])
        return augmented - baseline

    default, biased = (
        run_and_report(create_experiment("ocr", None, "synthesis", hidden=unit_count))
        for unit_count in (48, 1)
    )
    assert compute_gain(default) > 0.15 > 0.08 > compute_gain(biased)
    assert (get_finding_codes(default), get_finding_codes(biased)) == ([], ["high-bias"])


def test_ceiling_analysis_ends_at_full_score_and_names_the_largest_gain():
    actual = compute_results("ocr", None, "ceiling", photos=8)
    scores = actual["f_scores"]
    assert scores["overall"] < scores["recognition"] == approx(1, abs=0.02)
    assert actual["best_stage"] == list(scores)[np.diff([*scores.values()]).argmax() + 1]
    assert actual["table_best_stage"] == "Face detection"
    assert (
        compute_results("ocr", None, "ceiling", photos=1, stages="a: 50; b: 52; c: 99")["table_best_stage"]
        == "c"
    )


def test_pedestrians_are_detected_in_a_test_image():
    actual = compute_results("ocr", None, "pedestrians")
    assert actual["found"] >= 4 and actual["false_alarms"] <= 1


def test_real_photos_and_crops_reach_accuracy_targets(course):
    photos, crops = (load_ground_truth(course.parent / "ocr" / name) for name in ("photos", "words"))
    assert compute_f_score(recognise_with_mlgui, photos) >= 0.73
    assert compute_accuracy(recognise_with_mlgui, crops) >= 0.8
