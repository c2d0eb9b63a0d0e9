"""Run the benchmarks and print their rows: python -m benchmarks"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks import markdown_report

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # for mlgui and every peer
if sys.platform == "linux" and not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SUITES = ("engine", "window", "tabs", "files", "processes", "scale", "ocr")


def get_orange_times(python, seed):
    """Return Orange's times and their label: measured with the interpreter `python`, or else recorded."""
    if python is None:
        return json.loads(Path(__file__).with_name("orange.json").read_text()), "Orange (recorded)"
    process = subprocess.run(
        [python, "-m", "benchmarks.orange", str(seed)], check=True, stdout=subprocess.PIPE
    )
    return json.loads(process.stdout), "Orange"


def run_suites(options):
    if "files" in options.only:  # first, while the tabs are not yet imported
        from benchmarks import files

        yield from files.run_benchmarks(options.seed)
    if "engine" in options.only:
        from benchmarks import curves_and_spam, engine, networks, unsupervised

        yield from engine.run_benchmarks(options.seed)
        for module in (networks, curves_and_spam, unsupervised):
            yield from module.run_benchmarks(options.seed)
    if "window" in options.only:
        from benchmarks import window

        yield from window.run_benchmarks(options.seed, *get_orange_times(options.orange, options.seed))
    if "tabs" in options.only:
        from benchmarks import tabs

        yield from tabs.run_benchmarks(options.seed)
    if "processes" in options.only:
        from benchmarks import processes

        yield from processes.run_benchmarks(options.seed)
    if "scale" in options.only:
        from benchmarks import scale

        yield from scale.run_benchmarks(options.seed)
    if "ocr" in options.only:
        from benchmarks import ocr

        yield from ocr.run_benchmarks()


def main():
    parser = argparse.ArgumentParser("python -m benchmarks")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--only", nargs="+", choices=SUITES, default=SUITES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--orange", metavar="PYTHON", help="a Python with Orange, to time it in this run")
    options = parser.parse_args()
    if options.json:
        print(json.dumps(list(run_suites(options)), indent=1))
        return
    markdown_report.print_report(run_suites(options))


if __name__ == "__main__":  # Dask workers import this file too
    main()
