"""Finds which of a file's arrays are X and y, for the training, validation and test sets."""

import re
from pathlib import Path
from typing import NamedTuple

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, Message, msg
from mlgui.data.readers.numpy_files import UNNAMED, read_numpy_variables
from mlgui.data.table import TEST, TRAIN, VALIDATION

SPLITS_BY_NAME = {
    **dict.fromkeys(("training", "train"), TRAIN),
    **dict.fromkeys(("validation", "valid", "val", "cv"), VALIDATION),
    "test": TEST,
}
Y_NAMES = ("labels", "label", "targets", "target", "y")
_SPLIT = "|".join(SPLITS_BY_NAME)
_SYMBOL = "|".join(("x", *Y_NAMES))
ROLE_NAME = re.compile(rf"(?P<before>{_SPLIT})?(?:set)?(?P<symbol>{_SYMBOL})(?P<after>{_SPLIT})?(?P<rest>.*)")


class Role(NamedTuple):
    symbol: str  # X or y
    split: int  # TRAIN, VALIDATION or TEST


def normalise_name(name: str) -> str:
    """Return `name` in lower case without punctuation, so that X_val, Xval and x.val are equal."""
    return re.sub(r"[_.-]", "", name.casefold())


def _parse_role(name: str) -> tuple[Role, str] | None:
    """Return the role that `name` starts with, as in X_val, train.y or test_labels, and the rest of it."""
    if not (match := ROLE_NAME.fullmatch(normalise_name(name))):
        return None
    split = SPLITS_BY_NAME.get(match["before"] or match["after"], TRAIN)
    return Role("X" if match["symbol"] == "x" else "y", split), match["rest"]


def is_text(array: Array) -> bool:
    return array.dtype.kind in "US"


def is_vector(array: Array) -> bool:
    """Return whether `array` has several elements, all along one axis."""
    return array.size > 1 and array.size in array.shape


def find_roles(variables: dict[str, Array]) -> dict[Role, str]:
    """Return the variables' names by role. Without a name like X, one matrix and its labels are X and y."""
    roles: dict[Role, str] = {}
    for name in sorted(variables, key=len):
        if (parsed := _parse_role(name)) and not parsed[1]:
            roles.setdefault(parsed[0], name)
    x_role = Role("X", TRAIN)
    y_role = Role("y", TRAIN)
    vector_names = [name for name, array in variables.items() if is_vector(array)]
    if any(role.symbol == "X" for role in roles):
        vector_names = [
            name for name in vector_names if is_text(variables[name]) and name not in roles.values()
        ]
    else:
        matrix_names = [name for name, array in variables.items() if array.size > 1 and not is_vector(array)]
        if len(matrix_names) != 1:
            return {}
        roles[x_role] = matrix_names[0]
    if x_role in roles and y_role not in roles:
        row_count = variables[roles[x_role]].shape[:1]
        label_names = [name for name in vector_names if (variables[name].size,) == row_count]
        if len(label_names) == 1:
            roles[y_role] = label_names[0]
        elif not _parse_role(roles[x_role]):
            return {}
    return roles


def unwrap_struct(variables: dict[str, Array]) -> dict[str, Array]:
    """If the data is in the only struct, return its fields as top-level variables, beside the others."""
    top_level = {name: array for name, array in variables.items() if "." not in name}
    struct_names = {name.partition(".")[0] for name in variables.keys() - top_level.keys()}
    arrays = [array for array in top_level.values() if array.size > 1 and not is_text(array)]
    if len(struct_names) != 1 or len(arrays) > 1 or not all(map(is_vector, arrays)):
        return variables
    fields = {name.partition(".")[2]: array for name, array in variables.items() if name not in top_level}
    return variables if fields.keys() & top_level.keys() else unwrap_struct(top_level | fields)


def read_sibling_arrays(
    X: Array, path: Path, is_transposed: bool
) -> tuple[dict[str, Array], tuple[Message, ...]]:
    """For a file such as X.npy or X_train_2.npy, return its variables with those of the matching files.

    Both results are empty if there are none. A file that is unreadable or of the wrong size is not used.
    """
    parsed = _parse_role(path.stem)
    if not parsed or parsed[0].symbol != "X" or X.ndim == 0:
        return {}, ()
    own_role, own_rest = parsed
    arrays = {own_role: X}
    file_names = {}
    for sibling in sorted(path.parent.glob("*.npy")):
        role, rest = _parse_role(sibling.stem) or (own_role, "")
        if rest != own_rest or role in arrays or own_role.split not in (TRAIN, role.split):
            continue
        try:
            limits.check_file_size(sibling.stat().st_size)
            arrays[role] = read_numpy_variables(sibling.read_bytes())[UNNAMED]
        except InputError, OSError, KeyError:
            pass
        file_names[role] = sibling.name
    variables = {}
    used_roles = set()
    axis_step = -1 if is_transposed else 1
    for split, suffix in ((own_role.split, ""), (VALIDATION, "val"), (TEST, "test")):
        features = arrays.pop(Role("X", split), None)
        labels = arrays.get(Role("y", split))
        if features is None or features.ndim != X.ndim:
            continue
        row_count, *row_shape = features.shape[::axis_step]
        if tuple(row_shape) != X.shape[::axis_step][1:]:
            continue
        if labels is not None and labels.size == row_count:
            variables[f"y{suffix}"] = labels
            used_roles.add(Role("y", split))
        elif "y" in variables:
            continue  # rows without labels cannot evaluate a supervised model
        variables[f"X{suffix}"] = features
        used_roles.add(Role("X", split))
    notes = []
    if used_names := [name for role, name in file_names.items() if role in used_roles]:
        notes.append(msg("Read with it: {files}.", files=used_names))
    if unused_names := [name for role, name in file_names.items() if role not in used_roles]:
        notes.append(msg("Left out: {names}.", names=unused_names))
    return variables if used_names else {}, tuple(notes)
