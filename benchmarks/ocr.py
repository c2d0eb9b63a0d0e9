"""Photo OCR against Tesseract: word accuracy, and the time per photo."""

import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import make_report_row, measure_median_time_ms
from benchmarks.processes import measure_process_ms
from mlgui.contract.data_selection import DataSelection
from mlgui.data.readers.dispatch import read_table
from mlgui.engine.ocr.evaluation import WordCounts, count_words
from mlgui.engine.ocr.word_recognition import Word
from mlgui.runtime.experiment import Experiment
from mlgui.runtime.report import run_and_report
from mlgui.topics import find_scene

# Tesseract's page segmentation modes.
SPARSE_TEXT_MODE = 11
SINGLE_WORD_MODE = 8
MIN_CONFIDENCE = 60  # of 100; dropping Tesseract's less confident words in a photo raises its F-score


def recognise_with_mlgui(file, scene="pipeline"):
    data = DataSelection(file=file.name, table=read_table(file))
    results = run_and_report(Experiment.from_scene(find_scene("ocr", scene), data))["results"]
    return [Word(**word) for word in results["words"]]


def recognise_with_tesseract(file, scene="pipeline"):
    mode = SPARSE_TEXT_MODE if scene == "pipeline" else SINGLE_WORD_MODE
    command = ["tesseract", file, "-", "--psm", str(mode), "tsv"]
    output = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)
    words = []
    for record in csv.DictReader(output.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        left, top, width, height = (float(record[key]) for key in ("left", "top", "width", "height"))
        confidence = float(record["conf"])
        text = "".join(filter(str.isalnum, record["text"]))
        if text and (confidence >= MIN_CONFIDENCE or mode == SINGLE_WORD_MODE):
            words.append(Word(text, (left, top, left + width, top + height), confidence / 100))
    return words


def load_ground_truth(directory):
    """Map each image's path to its labels in the directory's truth.json."""
    labels = json.loads((directory / "truth.json").read_text())
    return {directory / name: label for name, label in labels.items()}


def compute_f_score(recognise, photos):
    counts = [
        count_words(recognise(file), [Word(word["text"], word["box"], 1) for word in words])
        for file, words in photos.items()
    ]
    return WordCounts(*np.sum(counts, axis=0)).f_score


def compute_accuracy(recognise, crops):
    """Return the fraction of cropped words that are recognised correctly, ignoring case."""
    texts = ("".join(word.text for word in recognise(file, "word")) for file in crops)
    return np.mean([text.lower() == label.lower() for text, label in zip(texts, crops.values(), strict=True)])


def measure_median_ms(recognise, files):
    return measure_median_time_ms(
        lambda index: recognise(files[index % len(files)]), repeats=max(3, len(files)), budget=30
    )


def measure_accuracies(photos, crops):
    for name, compute_score, goal in (
        ("whole photos, F-score", partial(compute_f_score, photos=photos), 73),
        ("cropped words, % right", partial(compute_accuracy, crops=crops), 80),
    ):
        ours, theirs = (
            round(100 * float(compute_score(recognise)), 1)
            for recognise in (recognise_with_mlgui, recognise_with_tesseract)
        )
        yield {"name": f"ocr: {name}", "ours": ours, "peer": "Tesseract", "theirs": theirs, "goal": goal}


def measure_times(size_name, files):
    theirs = measure_median_ms(recognise_with_tesseract, files)
    ours = measure_median_ms(recognise_with_mlgui, files)
    yield make_report_row(f"ocr: a {size_name} photo, file to words", ours, "Tesseract", theirs, 0.5)
    sample = files[::5]
    ours = np.median([measure_process_ms("-m", "mlgui", "run", "ocr", "--data", file) for file in sample])
    theirs = np.median([measure_median_ms(recognise_with_tesseract, [file]) for file in sample])
    yield make_report_row(f"command: run ocr on a {size_name} photo", ours, "Tesseract", theirs, 0.5)


def run_benchmarks():
    reference_directory = os.environ.get("MLGUI_REFERENCE_DATA")
    if not (reference_directory and shutil.which("tesseract")):
        print("The OCR rows need tesseract, and MLGUI_REFERENCE_DATA.", file=sys.stderr)
        return
    os.environ["OMP_THREAD_LIMIT"] = "1"
    photos, crops = (
        load_ground_truth(Path(reference_directory) / "ocr" / name) for name in ("photos", "words")
    )
    files = list(photos)
    yield from measure_accuracies(photos, crops)
    yield from measure_times("640 px", files)
    with tempfile.TemporaryDirectory() as directory:
        large_file = Path(directory) / "large.jpg"
        Image.open(files[2]).resize((4000, 3000)).save(large_file)
        yield from measure_times("12 megapixel", [large_file])
