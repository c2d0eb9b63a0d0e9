"""Opens mutated files under time and memory limits: `python -m tests.support.fuzzer COUNT SEED`.

Each must give data or an error message. Any other file is printed, and kept in a temporary directory.
"""

import multiprocessing
import os
import resource
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np

from mlgui.base.messages import InputError
from mlgui.data.dataset_builder import make_dataset
from mlgui.data.readers.dispatch import read_table
from mlgui.data.requirements import DataRequirements
from mlgui.runtime.lesson import evaluate_conditions
from mlgui.runtime.report import run_and_report
from mlgui.storage import lesson_file, session_file
from mlgui.storage.table_schema import TableDocument, decode_table, encode_table
from mlgui.storage.validation import validate_document
from mlgui.topics import find_scene
from tests.support.builders import convert_to_json

TIMEOUT_SECONDS = 60  # for one file: a guard against hangs, not a test of speed
MAX_MEMORY_BYTES = 2 << 30  # a table at the cell limit takes a fifth of this


def _load_and_use(path):
    """Load `path`, and check that the result can be saved again and used for a run."""
    if path.suffix == session_file.SUFFIX:
        state = session_file.load_session(path, find_scene)
        session_file.save_session(copy_path := path.with_name("again"), state)
        assert session_file.load_session(copy_path, find_scene) == state
        run_and_report(state.experiment)
    elif path.suffix == lesson_file.SUFFIX:
        lesson = lesson_file.load_lesson(path, find_scene)
        lesson_file.save_lesson(path.with_name("again"), lesson)
        run_report = run_and_report(lesson.steps[0].experiment)
        for step in lesson.steps:
            evaluate_conditions(step.claim + step.goal, run_report)
            if step.question:
                step.question.compare_reports(run_report, run_report)
    else:
        table = read_table(path)
        assert len(table) and all(
            len(column.values) == len(table) and column.kind for column in table.columns
        )
        assert all(map(str, table.notes))
        if len(table) * len(table.columns) < 100_000:
            document = validate_document(convert_to_json(encode_table(table)), TableDocument)
            assert decode_table(document, "table") == table
            make_dataset(table, DataRequirements(("",), is_classification=None))


def _classify_file(path):
    try:
        with np.errstate(all="ignore"):  # as on a worker
            _load_and_use(path)
    except InputError as error:
        cause = error
        while cause and not isinstance(cause, MemoryError):
            cause = cause.__cause__ or cause.__context__
        return ("fault", "it ran out of memory") if cause else ("message", str(error))
    except Exception as error:
        stack = traceback.extract_tb(error.__traceback__)
        location = [entry for entry in stack if "site-" not in entry.filename][-1]
        return "fault", f"{Path(location.filename).name}:{location.lineno}: {error!r:.150}"
    return "data", ""


def _serve_requests(pipe):
    resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(EOFError):
        while True:
            pipe.send(_classify_file(Path(pipe.recv())))


class IsolatedReader:
    """Opens files in a child process, so that a crash or a timeout is reported as a fault."""

    def __init__(self):
        self._child = None

    def open_file(self, path):
        """Return "data", "message" or "fault", and the text of the error."""
        if not self._child:
            os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each thread's buffers count as memory
            self._pipe, child_pipe = multiprocessing.Pipe()
            self._child = multiprocessing.get_context("spawn").Process(
                target=_serve_requests, args=(child_pipe,)
            )
            self._child.start()
            child_pipe.close()
        self._pipe.send(str(path))
        try:
            if self._pipe.poll(TIMEOUT_SECONDS):
                return self._pipe.recv()
            error_message = "it hung"
        except EOFError, ConnectionError:
            error_message = "it crashed"
        self.close()
        return "fault", error_message

    def close(self):
        if self._child:
            self._child.kill()
            self._child.join()
        self._child = None


def fuzz_files(reader, count, seed, directory):
    """Open `count` mutated files, and yield the path of each with the result of `reader.open_file`."""
    from tests.support.file_mutations import mutate_file, write_valid_files

    (directory / "valid").mkdir()
    files = write_valid_files(directory / "valid")
    suffix_counts = Counter(Path(name).suffix for name in files)
    weights = [suffix_counts[Path(name).suffix] ** -0.5 for name in files]
    for number in range(count):
        random = Random(f"{seed} {number}")
        (name,) = random.choices(list(files), weights)
        (path := directory / name).write_bytes(mutate_file(name, files[name], random))
        kind, text = reader.open_file(path)
        yield path.rename(directory / f"{number} {name}") if kind == "fault" else path, kind, text


def main(count, seed):
    reader = IsolatedReader()
    kind_counts = Counter()
    try:
        for path, kind, text in fuzz_files(reader, count, seed, Path(tempfile.mkdtemp(prefix="fuzz-"))):
            kind_counts[kind] += 1
            if kind == "fault":
                print(f"{path}: {text}", flush=True)
    finally:
        reader.close()
    print(dict(kind_counts))
    return bool(kind_counts["fault"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
