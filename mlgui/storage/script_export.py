"""A standalone NumPy script for a run, assembled from the engine's own source."""

import ast
import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from mlgui.base import limits
from mlgui.base.messages import InputError, msg
from mlgui.contract.capabilities import SupportsScriptExport
from mlgui.runtime.run import AnyRun

MAX_ARRAY_SIZE = limits.MAX_CELL_COUNT // 50
PRINT_RESULTS = "print(json.dumps({name: np.asarray(value).tolist() for name, value in results.items()}))"


@cache
def _get_definitions(module: str) -> dict[str, tuple[ast.stmt, str]]:
    """Map each top-level name of `module` to the statement that binds it, and that statement's source."""
    source = inspect.getsource(sys.modules[module])
    lines = source.splitlines()
    definitions: dict[str, tuple[ast.stmt, str]] = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [alias.asname or alias.name for alias in node.names]
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names = [node.name]
        else:
            targets = (child for child in ast.walk(node) if isinstance(child, ast.Name))
            names = [target.id for target in targets if isinstance(target.ctx, ast.Store)]
        first_line = min(child.lineno for child in (node, *getattr(node, "decorator_list", ())))
        definitions |= dict.fromkeys(names, (node, "\n".join(lines[first_line - 1 : node.end_lineno])))
    return definitions


def collect_source(function: Callable[..., Any]) -> tuple[list[str], list[str]]:
    """Return the imports and the definitions that `function` needs, each after those that it uses.

    The package's own names must be imported as `from module import name`, and must not clash.
    """
    imports = {"import json", "import numpy as np"}
    sources = ["Array = np.ndarray"]
    visited = set()

    def add_name(module: str, name: str) -> None:
        if name == "Array" or (module, name) in visited:
            return
        visited.add((module, name))
        if (definition := _get_definitions(module).get(name)) is None:
            return
        node, source = definition
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith("mlgui"):
            add_name(node.module, name)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            imports.add(source)
        else:
            for child in ast.walk(node):
                if isinstance(child, ast.Name):
                    add_name(module, child.id)
            if source not in sources:
                sources.append(source)

    add_name(function.__module__, function.__name__)
    return sorted(imports, key=lambda line: (line.startswith("from"), line)), sources


def _format_literal(value: Any) -> str:
    if not isinstance(value, np.ndarray):
        return repr(value)
    if value.size > MAX_ARRAY_SIZE:
        message = msg(
            "A script can hold {limit} numbers, and this data has {count}.",
            limit=MAX_ARRAY_SIZE,
            count=value.size,
        )
        raise InputError(message)
    return f"np.array({value.tolist()!r}).reshape({value.shape!r})"


def generate_script(run: AnyRun) -> str:
    """Return a script that prints the results of the finished `run`. It holds none of the user's text."""
    scene = run.scene
    if not isinstance(scene, SupportsScriptExport):
        raise InputError(
            msg("There are scripts for the first scenes of descent, polynomial, logistic, kmeans and pca.")
        )
    function, arguments = scene.build_script(run.get_result())
    imports, definitions = collect_source(function)
    docstring = f'"""{run.scene.topic_id} ({run.scene.id}), as mlgui ran it. It needs only NumPy."""'
    constants = "\n".join(f"{name} = {_format_literal(value)}" for name, value in arguments.items())
    call = f"results = {function.__name__}({', '.join(f'{name}={name}' for name in arguments)})"
    parts = [docstring + "\n\n" + "\n".join(imports), *definitions, constants, f"{call}\n{PRINT_RESULTS}"]
    return "\n\n\n".join(parts) + "\n"
