"""Which command a command line selects, and the language of its help and errors."""

from pathlib import Path

import pytest

from mlgui.base.messages import set_language
from mlgui.cli import main
from mlgui.cli.arguments import COMMAND_NAMES, parse_arguments

READING = "--encoding cp932 --separator tab --header 2 --sheet a --decimal , --missing -200 --gaps fill"
READING += " --label-case keep --transpose"
OPTIONS = f"--data a.csv --x 1,2 --y 3 --set a=1 --set b=2 --lesson c --lang en --theme dark {READING}"


@pytest.fixture(autouse=True)
def restore_language():
    yield
    set_language("en")


@pytest.mark.parametrize(
    "command_line, expected",
    [
        ("", {"command": None, "file": None, "lang": None}),
        ("a.csv", {"command": None, "file": "a.csv"}),
        ("./run", {"command": None, "file": "./run"}),
        ("-- run", {"command": None, "file": "run"}),
        ("--data list", {"command": None, "data": "list"}),
        ("--lang ja a.mlgui", {"command": None, "file": "a.mlgui", "lang": "ja"}),
        (f"a.csv --topic svm {OPTIONS} --present", {"command": None, "topic": "svm", "present": True}),
        ("list --json", {"command": "list", "json": True, "lang": None}),
        ("--lang ja run descent", {"command": "run", "topic": "descent", "lang": "ja"}),
        ("--lang=ja list", {"command": "list", "lang": "ja"}),
        ("--lang ja run descent --lang en", {"command": "run", "lang": "en"}),
        ("run --json --set a=1 descent", {"command": "run", "topic": "descent", "set": ["a=1"]}),
        (
            f"run a.mlgui {OPTIONS} --json --save b --save-used-columns c --script d",
            {"command": "run", "set": ["a=1", "b=2"], "missing": "-200", "save_used_columns": Path("c")},
        ),
        (
            f"shot svm {OPTIONS} -o a.png --size 800x600 --step 3 --present",
            {"command": "shot", "output": Path("a.png"), "size": "800x600", "step": 3},
        ),
        (f"inspect a.csv {READING} --json", {"command": "inspect", "file": Path("a.csv"), "header": 2}),
    ],
)
def test_parse_arguments_selects_command_and_options(command_line, expected):
    options = parse_arguments(command_line.split())
    assert {name: getattr(options, name) for name in expected} == expected


@pytest.mark.parametrize("command", ["", *COMMAND_NAMES])
@pytest.mark.parametrize(
    "system_language, language_option", [("ja", ""), ("en", "--lang ja"), ("ja", "--lang en")]
)
def test_help_uses_lang_option_or_system_language(
    command, system_language, language_option, monkeypatch, capsys
):
    monkeypatch.setenv("LANGUAGE", system_language)
    with pytest.raises(SystemExit, match="0"):
        main(f"{language_option} {command} --help".split())
    help_text = capsys.readouterr().out
    assert help_text.startswith(f"usage: mlgui {command}")
    assert ("言語" in help_text) == (language_option != "--lang en")


@pytest.mark.parametrize(
    "command_line, cause, program",
    [
        ("--json", "unrecognized arguments: --json", "mlgui"),
        ("--lang", "expected one argument", "mlgui"),
        ("--lang fr list", "invalid choice", "mlgui"),
        ("list --lang fr", "invalid choice", "mlgui list"),
        ("run svm --present", "unrecognized arguments: --present", "mlgui run"),
        ("run svm --js", "unrecognized arguments: --js", "mlgui run"),
        ("shot svm", "required: -o", "mlgui shot"),
        ("inspect", "required: file", "mlgui inspect"),
    ],
)
def test_usage_error_exits_2_with_one_line_that_names_the_command(command_line, cause, program, capsys):
    assert main(command_line.split()) == 2
    captured = capsys.readouterr()
    (line,) = captured.err.splitlines()
    assert cause in line
    assert line.endswith(f"(see {program} --help)")
    assert captured.out == ""


def test_lang_before_or_after_command_gives_same_translated_output(capsys):
    outputs = []
    for command_line in ("--lang ja run descent", "run descent --lang ja", "--lang en run descent"):
        assert main(command_line.split()) == 0
        outputs.append(capsys.readouterr().out)
    assert outputs[0] == outputs[1] != outputs[2]
