"""The argument parsers: one for the subcommands, and one for the window, which has no command name."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from mlgui.base.messages import LANGUAGES, InputError, get_system_language, msg, set_language, tr
from mlgui.topics import TOPICS

COMMAND_NAMES = ("list", "run", "shot", "inspect")


class _Parser(ArgumentParser):
    """Raises InputError for a usage error, so that it is reported in one line like any other."""

    def error(self, message: str) -> NoReturn:
        raise InputError(msg("{problem} (see {command} --help)", problem=message, command=self.prog))


def parse_arguments(arguments: Sequence[str]) -> Namespace:
    """Set the language, and return the options. Their `command` is in COMMAND_NAMES, or None for the window.

    `--lang` is extracted first, because help texts are translated when a parser is built. Only `--lang`
    may precede the command name.
    """
    language_parser = _Parser(prog="mlgui", add_help=False, allow_abbrev=False)
    language_parser.add_argument("--lang", nargs="?")  # it is validated by the full parser
    language_options, other_arguments = language_parser.parse_known_args(arguments)
    set_language(language_options.lang if language_options.lang in LANGUAGES else get_system_language())
    defaults = Namespace(command=None, lang=None, file=None)
    # argparse cannot tell an optional positional FILE from a subcommand, so the window has its own parser.
    if not other_arguments or other_arguments[0] not in COMMAND_NAMES:
        return _build_window_parser().parse_args(arguments, defaults)
    options, unknown_arguments = _build_command_parser().parse_known_args(arguments, defaults)
    if unknown_arguments:  # parse_args would refer to the help of `mlgui`, not to that of the subcommand
        options.subparser.error(f"unrecognized arguments: {' '.join(unknown_arguments)}")
    return options


def _build_window_parser() -> ArgumentParser:
    parser = _Parser(
        prog="mlgui",
        description=tr(
            "Opens the window. Other commands: mlgui list, run TOPIC, shot TOPIC and inspect FILE."
        ),
        parents=[_build_language_parent(), _build_reading_parent(), _build_experiment_parent()],
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", help=tr("a data file, a saved .mlgui file or a .mllesson file"))
    parser.add_argument("--topic", help=tr("the tab to open"))
    parser.add_argument("--present", action="store_true", help=tr("presenter mode"))
    return parser


def _build_command_parser() -> ArgumentParser:
    language = _build_language_parent()
    reading = _build_reading_parent()
    experiment = _build_experiment_parent()
    json_output = _Parser(add_help=False)
    json_output.add_argument("--json", action="store_true", help=tr("print JSON"))
    topic = _Parser(add_help=False)
    topic_ids = ", ".join(entry.id for entry in TOPICS)
    topic.add_argument("topic", nargs="?", metavar="TOPIC|FILE.mlgui", help=topic_ids)

    parser = _Parser(prog="mlgui", parents=[language], allow_abbrev=False)
    subparsers = parser.add_subparsers(dest="command", required=True)

    def add_command(name: str, description: str, *parents: _Parser) -> ArgumentParser:
        subparser = subparsers.add_parser(
            name, description=description, parents=[language, *parents], allow_abbrev=False
        )
        subparser.set_defaults(subparser=subparser)
        return subparser

    description = tr("Lists the topics with their scenes, settings, data sets and lessons.")
    add_command("list", description, json_output)
    description = tr("Runs an experiment and prints its results. It needs no display.")
    _add_run_options(add_command("run", description, json_output, reading, topic, experiment))
    description = tr("Saves a picture of the window. It needs no display.")
    _add_shot_options(add_command("shot", description, reading, topic, experiment))
    description = tr("Prints how a data file is read.")
    inspect_parser = add_command("inspect", description, json_output, reading)
    inspect_parser.add_argument("file", type=Path, help=tr("a data file"))
    return parser


def _build_language_parent() -> _Parser:
    parser = _Parser(add_help=False)
    # With a default, a subparser would overwrite a value given before the command name.
    parser.add_argument(
        "--lang", choices=LANGUAGES, default=SUPPRESS, help=tr("the language; by default the system's")
    )
    return parser


def _build_reading_parent() -> _Parser:
    """Return the parent parser of the options that become `ReadOptions`."""
    parser = _Parser(add_help=False)
    add_option = parser.add_argument
    add_option("--encoding", default="", help=tr("the file's text encoding, such as cp932"))
    add_option("--separator", default="", help=tr("one character, or ::, tab or space"))
    add_option(
        "--header", metavar="ROW", type=int, help=tr("the row of column names, from 1; 0 if there is none")
    )
    add_option("--sheet", default="", help=tr("a workbook's sheet, by name or 1-based number"))
    add_option("--decimal", metavar="MARK", default="", help=tr("the decimal mark: . or ,"))
    add_option("--missing", metavar="TEXT", default="", help=tr("one more way that the file writes a gap"))
    add_option(
        "--gaps",
        choices=("drop", "fill"),
        default="drop",
        help=tr("drop rows with gaps, or fill in the mean"),
    )
    add_option(
        "--label-case",
        choices=("merge", "keep"),
        default="",
        help=tr("merge labels that differ only in letter case, or keep them apart"),
    )
    add_option("--transpose", action="store_true", help=tr("the file has a column for each example"))
    return parser


def _build_experiment_parent() -> _Parser:
    """Return the parent parser of the options that select an experiment's data and settings."""
    parser = _Parser(add_help=False)
    add_option = parser.add_argument
    add_option("--data", metavar="NAME|FILE", help=tr("a built-in data set, or a file"))
    add_option(
        "--x", metavar="COL[,COL...]", default="", help=tr("the feature columns, by name or 1-based number")
    )
    add_option("--y", metavar="COL", default="", help=tr("the target column"))
    add_option(
        "--set", metavar="KEY=VALUE", action="append", default=[], help=tr("a setting; may be repeated")
    )
    add_option("--lesson", metavar="ID|FILE", help=tr("a lesson to start; run takes its first step"))
    add_option("--theme", choices=("light", "dark"), help=tr("the colours"))
    return parser


def _add_run_options(parser: ArgumentParser) -> None:
    add_option = parser.add_argument
    add_option("--save", metavar="F.mlgui", type=Path, help=tr("save the experiment, with its data"))
    add_option(
        "--save-used-columns",
        metavar="F.mlgui",
        type=Path,
        help=tr("save the experiment, with only the columns that it uses"),
    )
    add_option(
        "--script", metavar="F.py", type=Path, help=tr("write a NumPy script that prints the same numbers")
    )


def _add_shot_options(parser: ArgumentParser) -> None:
    add_option = parser.add_argument
    add_option("--present", action="store_true", help=tr("presenter mode"))
    add_option(
        "-o",
        dest="output",
        metavar="F.png",
        type=Path,
        required=True,
        help=tr("the .png, .svg or .gif to write"),
    )
    add_option("--size", metavar="WxH", default="1366x768", help=tr("its size in pixels"))
    add_option("--step", metavar="N", type=int, help=tr("the step to show; by default the last"))
