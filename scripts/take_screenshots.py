"""Regenerates the screenshots in docs/images/. Run it with the Python in .venv."""

import subprocess
import sys
from pathlib import Path

OUTPUT_DIRECTORY = Path(__file__).resolve().parent.parent / "docs" / "images"
SCREENSHOT_ARGUMENTS = {
    "descent": "descent --set scaling=mean --set alpha=1.95 --set iterations=40 --step 17",
    "polynomial": "polynomial --set degree=13",
    "network": "network",
    "digits": "digits",
    "diagnostics": "diagnostics",
    "metrics": "metrics --set skew=0.02",
    "spam": "spam",
    "stochastic": "stochastic",
    "mapreduce": "mapreduce --step 3",
    "ocr": "ocr",
    "logistic": "logistic",
    "svm": "svm --theme dark",
    "kmeans": "kmeans --step 3",
    "pca": "pca",
    "anomaly": "anomaly",
    "recommender": "recommender",
    "debug": "debug",
    "lesson": "--lesson learning-rate --present --lang ja",
}
ANIMATION_ARGUMENTS = "descent --set scaling=mean --set alpha=1.95 --set iterations=40 --size 1280x720"


def save_screenshot(file_name: str, arguments: str) -> None:
    command = [sys.executable, "-m", "mlgui", "shot", "--lang", "en", *arguments.split()]
    subprocess.run([*command, "-o", OUTPUT_DIRECTORY / file_name], check=True)


def main() -> None:
    OUTPUT_DIRECTORY.mkdir(exist_ok=True)
    for name, arguments in SCREENSHOT_ARGUMENTS.items():
        save_screenshot(f"{name}.png", arguments)
    save_screenshot("descent.gif", ANIMATION_ARGUMENTS)


if __name__ == "__main__":
    main()
