"""Builds a table from the arrays of a MATLAB, Octave or NumPy file: X with y, or any columns."""

import math
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.builtin.digits import load_digits_with_weights
from mlgui.data.images import make_image_table
from mlgui.data.readers.array_roles import Role, find_roles, is_text, is_vector, normalise_name, unwrap_struct
from mlgui.data.readers.matlab import read_matlab_variables
from mlgui.data.readers.options import ReadOptions
from mlgui.data.readers.ratings import build_ratings_table, read_sibling_lines
from mlgui.data.readers.text_columns import build_text_column
from mlgui.data.table import TRAIN, Column, Table, make_numbered_columns

MAX_LISTED_NAMES = 20


def _convert_to_matrix(array: Array, name: str) -> Array:
    if array.dtype.kind not in "biuf" or array.ndim not in (1, 2) or array.shape == (0, 0):
        raise InputError(msg("{name} is not a matrix of real numbers.", name=name))
    limits.check_column_count(array.shape[-1] if array.ndim == 2 and len(array) > 1 else 1)
    return np.asarray(array[:, None] if array.ndim == 1 else array, float)  # uint8 would wrap around


def _decode_texts(array: Array) -> Array:
    return np.strings.strip(np.strings.decode(array, "latin-1") if array.dtype.kind == "S" else array)


def _build_column(name: str, values: Array) -> Column:
    if is_text(values):
        return build_text_column(name, _decode_texts(values).ravel().tolist())
    return Column(name, _convert_to_matrix(values, name).ravel())


def _are_equal_vectors(arrays: Collection[Array]) -> bool:
    return len({array.size for array in arrays}) == 1 and all(map(is_vector, arrays))


def _note_unused(table: Table, variables: Collection[str], used_names: Collection[str]) -> Table:
    """Add a note that lists the variables not in `used_names`. A wholly unused struct is listed once."""
    used_structs = {name.partition(".")[0] for name in used_names}
    unused_names = {
        name if name.partition(".")[0] in used_structs else name.partition(".")[0]: None
        for name in variables
        if name not in used_names
    }
    if not unused_names:
        return table
    note = msg("Left out: {names}.", names=list(unused_names)[:MAX_LISTED_NAMES])
    return replace(table, notes=(*table.notes, note))


def _convert_single_array(name: str, array: Array, options: ReadOptions) -> Table:
    if array.ndim == 3 and array.shape[2] == 3 and array.dtype == np.uint8:
        return make_image_table(array)
    if is_text(array) and array.ndim == 2:
        from mlgui.data.readers.dataframe_conversion import convert_rows  # late, since it imports pandas

        return convert_rows(_decode_texts(array).tolist(), options)
    rows = _convert_to_matrix(array, name)
    *features, last = make_numbered_columns(rows.T if len(rows) == 1 else rows)
    return Table((*features, Column("y", last.values)))


def _convert_columns(variables: dict[str, Array], options: ReadOptions) -> Table:
    """One matrix, or vectors of one length. Top-level variables take precedence over structs' fields."""
    arrays = {name: array for name, array in variables.items() if array.size > 1}
    arrays = {name: array for name, array in arrays.items() if "." not in name} or arrays
    if lengths := {array.size for array in arrays.values() if not is_text(array)}:
        arrays = {name: array for name, array in arrays.items() if array.size in lengths}
    if len(arrays) == 1:
        table = _convert_single_array(*next(iter(arrays.items())), options)
    elif _are_equal_vectors(arrays.values()):
        table = Table(tuple(_build_column(name, values) for name, values in arrays.items()))
    else:
        error_message = msg(
            "It needs a variable X, one matrix, or vectors of one length, but it holds: {names}.",
            names=list(variables)[:MAX_LISTED_NAMES],
        )
        raise InputError(error_message)
    return _note_unused(table, [name for name, array in variables.items() if array.size != 1], arrays)


def _get_examples(variables: dict[str, Array], x_name: str, y_name: str | None) -> tuple[Array, Array]:
    """Without `y_name`, every value of y is missing."""
    X = variables[x_name]
    if X.ndim > 2:  # images, a row each
        X = X.reshape(len(X), math.prod(X.shape[1:]))
    X = _convert_to_matrix(X, x_name)
    if y_name is None:
        y = np.full(X.size if len(X) == 1 else len(X), np.nan)
    elif is_text(variables[y_name]):
        y = _decode_texts(variables[y_name]).ravel()
    else:
        y = _convert_to_matrix(variables[y_name], y_name).ravel()
    if len(X) == 1 and X.size == y.size:  # one feature, saved as a row
        X = X.T
    if y.size != len(X):
        raise InputError(
            msg(
                "{x} has {rows} rows but {y} has {count} values.",
                x=x_name,
                rows=len(X),
                y=y_name,
                count=y.size,
            )
        )
    return X, y


def _convert_examples(variables: dict[str, Array], roles: dict[Role, str]) -> Table:
    """Stack the training, validation and test arrays that `roles` name into one table."""
    splits = sorted(role.split for role in roles if role.symbol == "X")
    x_names = [roles[Role("X", split)] for split in splits]
    y_names = [roles.get(Role("y", split)) for split in splits]
    subsets = [_get_examples(variables, *names) for names in zip(x_names, y_names, strict=True)]
    if any(is_text(y) for _, y in subsets):  # a set without labels gets empty ones
        subsets = [
            (X, y if name else np.full(len(y), "")) for (X, y), name in zip(subsets, y_names, strict=True)
        ]
    if len({(X.shape[1], is_text(y)) for X, y in subsets}) > 1:
        raise InputError(msg("Its training and held-out rows have different columns."))
    limits.check_cell_count(sum(X.size for X, _ in subsets))
    X, y = (np.concatenate(arrays) for arrays in zip(*subsets, strict=True))
    if not X.size:
        raise InputError(msg("It has no rows."))
    split_labels = (
        np.repeat(splits, [len(X) for X, _ in subsets]) if TRAIN in splits and len(splits) > 1 else None
    )
    target = _build_column("y", y)
    table = Table(make_numbered_columns(X), split_labels)
    if not target.is_all_missing:
        table = replace(table, columns=(*table.columns, target), target_column="y")
    return _note_unused(table, variables, [*x_names, *filter(None, y_names)])


def _convert_spam_exercise(variables: dict[str, Array], path: Path) -> Table:
    """The course's spamTrain.mat is read with spamTest.mat, and vocab.txt names its features."""
    test_path = path.with_name("spamTest.mat")
    if "X" in variables and test_path.is_file():
        limits.check_file_size(test_path.stat().st_size)
        variables = read_matlab_variables(test_path.read_bytes()) | variables
    table = _convert_examples(variables, find_roles(variables))
    words = [line.split()[-1] for line in read_sibling_lines(path, "vocab.txt") if line.strip()]
    features = [column for column in table.columns if column.name != "y"]
    if not len(set(words) - {"y"}) == len(words) == len(features):
        return table
    named = (replace(column, name=word) for word, column in zip(words, features, strict=True))
    return replace(table, columns=(*named, *table.columns[len(features) :]))


def convert_variables(variables: dict[str, Array], path: Path, options: ReadOptions) -> Table:
    """Build the table for ratings (Y, R), weights (Theta1, Theta2), examples (X, y) or plain columns."""
    variables = unwrap_struct(variables)
    if options.transpose:
        variables = {name: array.T if array.ndim == 2 else array for name, array in variables.items()}
    if {"Y", "R"} <= variables.keys():
        return build_ratings_table(
            _convert_to_matrix(variables["Y"], "Y"), _convert_to_matrix(variables["R"], "R")
        )
    by_key = {normalise_name(name): array for name, array in variables.items()}
    if {"theta1", "theta2"} <= by_key.keys() and "x" not in by_key:
        return load_digits_with_weights(
            _convert_to_matrix(by_key["theta1"], "Theta1"), _convert_to_matrix(by_key["theta2"], "Theta2")
        )
    top_level = {name: array for name, array in variables.items() if "." not in name}
    roles = find_roles(variables) or find_roles(top_level)
    arrays = {name: array for name, array in top_level.items() if array.size}
    if not roles or (arrays.keys() - roles.values() and _are_equal_vectors(arrays.values())):
        return _convert_columns(variables, options)
    if path.stem.casefold() in ("spamtrain", "spamtest"):
        return _convert_spam_exercise(variables, path)
    return _convert_examples(variables, roles)
