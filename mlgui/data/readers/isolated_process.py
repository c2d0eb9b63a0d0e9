"""Runs a parser in a child process, since calamine and SciPy abort or crash on some damaged files.

Both allocate whatever size a file states. For calamine, one stray cell in a sheet's far corner is enough.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from contextlib import suppress

from mlgui.base import limits
from mlgui.base.messages import InputError, Message
from mlgui.data.readers.options import Progress

MAX_MEMORY_BYTES = 64 * limits.MAX_CELL_COUNT  # twice what calamine needs for a sheet at the limit
MODULE_NAME = "mlgui.data.readers.isolated_process"
INPUT_ERROR_STATUS = 65  # the output is then a message, as JSON
POLL_SECONDS = 0.02


def run_isolated(
    parser_name: str, content: bytes, arguments: list[object], progress: Progress
) -> bytes | None:
    """Return `parse(content, *arguments)` of the module `parser_name`, or None if the process fails.

    An InputError is raised again here. `progress` is called while waiting, and may raise to cancel.
    """
    command = [sys.executable, "-P", "-m", MODULE_NAME, parser_name, json.dumps(arguments)]
    with tempfile.TemporaryFile() as file:
        file.write(content)
        file.seek(0)
        with subprocess.Popen(
            command, stdin=file, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        ) as child:
            try:
                output = None
                while output is None:
                    progress(0)
                    with suppress(subprocess.TimeoutExpired):
                        output, _ = child.communicate(timeout=POLL_SECONDS)
            finally:
                child.kill()
    if child.returncode == INPUT_ERROR_STATUS:
        raise InputError(Message(*json.loads(output)))
    return None if child.returncode else output


def main() -> int:
    """Run the parser named in `sys.argv` from stdin to stdout, under a memory limit on Linux."""
    parser = importlib.import_module(f"mlgui.data.readers.{sys.argv[-2]}")
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # it is lower already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    try:
        sys.stdout.buffer.write(parser.parse(sys.stdin.buffer.read(), *json.loads(sys.argv[-1])))
    except InputError as error:
        sys.stdout.buffer.write(json.dumps([error.args[0].template, error.args[0].args]).encode())
        return INPUT_ERROR_STATUS
    return 0


if __name__ == "__main__":
    sys.exit(main())
