"""The command line. `main` is the entry point of the `mlgui` command."""

import io
import os
import sys
from collections.abc import Sequence

from mlgui.base.messages import InputError
from mlgui.cli.arguments import parse_arguments
from mlgui.cli.commands import execute_command


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command in `arguments`, by default `sys.argv[1:]`.

    Return the exit status: 0 on success, 2 for invalid input, and 1 if the output pipe was closed.
    """
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the code page of a Windows pipe may lack θ
    try:
        return execute_command(parse_arguments(sys.argv[1:] if arguments is None else arguments))
    except InputError as error:
        print(f"mlgui: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # the reader, such as head, has exited; the flush at exit must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
