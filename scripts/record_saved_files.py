"""Record a saved file and its results for every scene, as fixtures of a released format version.

Usage: python scripts/record_saved_files.py RELEASED_CHECKOUT OUTPUT_DIRECTORY

Only the command line of RELEASED_CHECKOUT is used. Each scene is saved on its default data and, if it takes
data, on a generated table with default columns. `results.json` holds what `mlgui run FILE --json` printed.
"""

import csv
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

ROW_COUNT = 60
REPORT_KEYS = ("status", "iterations", "x", "y", "results")
# Smaller than the defaults, so that the test is quick and rounding errors have few steps to grow.
SMALL_SETTINGS = {"largest_n": 20, "photos": 2, "training_streets": 3, "starts": 2, "trials": 20}
SCENE_SETTINGS = {
    "network.fit": {"iterations": 8},
    "network.starts": {"iterations": 8},
    "network.steering": {"iterations": 3},
    "digits.fit": {"iterations": 3},
    "digits.draw": {"iterations": 3},
    "pca.advice": {"iterations": 3},
    "kmeans.photo": {"iterations": 2, "k": 4},
    "diagnostics.data": {"largest_m": 50},
    "ocr.synthesis": {"backgrounds": False, "distortion": False, "blur": False},
}
# The input files of a scene, or else of its topic.
INPUT_FILES = {
    "descent": ["houses.csv"],
    "polynomial": ["years.csv"],
    "logistic": ["passengers.csv", "categories.csv"],
    "logistic.why": ["passengers.csv"],
    "network": ["passengers.csv"],
    "digits": ["images.csv"],
    "svm": ["passengers.csv"],
    "diagnostics": ["houses.csv"],
    "metrics": ["scores.csv", "passengers.csv"],
    "spam": ["messages.csv"],
    "kmeans": ["passengers.csv"],
    "kmeans.photo": ["sign.png"],
    "pca": ["passengers.csv"],
    "pca.images": ["pixels.csv"],
    "pca.advice": ["images.csv"],
    "anomaly": ["sensors.csv"],
    "recommender": ["ratings.csv", "grid.csv"],
    "stochastic": ["houses.csv"],
    "mapreduce": ["houses.csv"],
    "ocr": ["sign.png"],
    "debug": ["log.csv"],
}


def generate_tables(rng: np.random.Generator) -> dict[str, dict[str, np.ndarray]]:
    """Return the columns of each CSV file. A change of the default x or y would alter their results."""
    index = np.arange(ROW_COUNT)
    x1, x2, noise = rng.normal(size=(3, ROW_COUNT)).round(2)
    label = (x1 + x2 + noise > 0).astype(int)
    names = np.array([f"person {number}" for number in index])
    group = rng.choice(["north", "south", "west"], ROW_COUNT)
    pixels = {f"p{j}": rng.integers(0, 120, ROW_COUNT) + 120 * (j % 3 == index % 3) for j in range(16)}
    phrases = np.array(["see you at the lab", "lunch is at noon", "win a free prize", "cheap loans call now"])
    steps = index // 2 + 1
    return {
        "houses.csv": {
            "serial": index + 1,
            "owner": names,
            "price": (200 + 40 * x1 + 5 * noise).round(1),
            "district": group,
            "rooms": np.where(index % 20 == 7, "", (4 + x2).round().astype(str)),
            "area": (90 + 20 * x1).round(1),
        },
        "years.csv": {"year": 1960 + index, "level": (np.sin(index / 9) + 0.1 * noise).round(3)},
        "passengers.csv": {
            "age": (35 + 10 * x1).round(),
            "fare": (50 + 15 * x2).round(1),
            "survived": rng.integers(0, 2, ROW_COUNT),
            "name": names,
            "port": group,
            "insured": rng.choice(["true", "false"], ROW_COUNT),
            "alone": label,
        },
        "categories.csv": {"district": group, "size": np.where(x1 > 0, "big", "small"), "sold": label},
        "pixels.csv": pixels,
        "images.csv": {**pixels, "digit": index % 3},
        "scores.csv": {"name": names, "actual": label, "score": (1 / (1 + np.exp(-x1))).round(3)},
        "messages.csv": {
            "sender": group,
            "text": np.char.add(phrases[2 * label + index % 2], np.char.add(" ", names)),
            "label": np.where(label ^ (index % 11 == 0), "spam", "ham"),
        },
        "sensors.csv": {"heat": x1 + 4 * (index % 7 == 0), "load": x2, "is_weekend": index % 7 == 0},
        "ratings.csv": {
            "user": index // 6 + 1,
            "film": (index * 5) % 12 + 1,
            "rating": rng.integers(1, 6, ROW_COUNT),
            "timestamp": 1_700_000_000 + index,
        },
        "grid.csv": {"user": names[:12], **{f"film {j}": rng.integers(0, 6, 12) for j in range(6)}},
        "log.csv": {
            "epoch": steps,
            "phase": np.where(index % 2, "val", "train"),
            "loss": (1 / steps + (index % 2) * steps / 60).round(4),
            "accuracy": (1 - 0.5 / steps).round(3),
        },
    }


def write_inputs(directory: Path) -> None:
    for name, columns in generate_tables(np.random.default_rng(17)).items():
        with (directory / name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    sign = Image.new("RGB", (96, 40), "ivory")
    ImageDraw.Draw(sign).text((14, 6), "OPEN", "navy", font_size=24)
    sign.save(directory / "sign.png")


def run_mlgui(checkout: Path, *arguments: object) -> dict:
    command = [sys.executable, "-m", "mlgui", *map(str, arguments), "--json", "--lang", "en"]
    return json.loads(subprocess.check_output(command, cwd=checkout))


def save_scene(checkout: Path, topic: dict, scene: str, inputs: Path, output_directory: Path) -> None:
    key = f"{topic['id']}.{scene}"
    names = [setting["name"] for setting in topic["settings"] if scene in setting["scenes"]]
    settings = {name: SMALL_SETTINGS[name] for name in names if name in SMALL_SETTINGS}
    settings |= {"scene": scene, **SCENE_SETTINGS.get(key, {})}
    arguments = ["run", topic["id"], *(f"--set={name}={value}" for name, value in settings.items())]
    run_mlgui(checkout, *arguments, "--save", output_directory / f"{key}.mlgui")
    if topic["scene_datasets"][scene]:
        for name in INPUT_FILES.get(key) or INPUT_FILES[topic["id"]]:
            path = output_directory / f"{key}.{Path(name).stem}.mlgui"
            run_mlgui(checkout, *arguments, "--data", inputs / name, "--save", path)


def main(checkout: Path, output_directory: Path) -> None:
    output_directory.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as directory:
        write_inputs(Path(directory))
        for topic in run_mlgui(checkout, "list")["topics"]:
            for scene in topic["scenes"]:
                save_scene(checkout, topic, scene, Path(directory), output_directory)
    lines = []
    for path in sorted(output_directory.rglob("*.mlgui")):
        report = run_mlgui(checkout, "run", path)
        recorded = {key: report[key] for key in REPORT_KEYS}
        lines.append(f'"{path.relative_to(output_directory).as_posix()}": {json.dumps(recorded)}')
    (output_directory / "results.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:]))
