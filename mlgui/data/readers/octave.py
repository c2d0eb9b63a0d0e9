"""Octave's text format, which `save` writes by default."""

import math
import re

import numpy as np

from mlgui.base import limits
from mlgui.base.arrays import Array
from mlgui.base.messages import InputError, msg
from mlgui.data.readers.containers import (
    UNSUPPORTED_VALUE,
    Value,
    build_text_array,
    convert_cell,
    flatten_structs,
)
from mlgui.data.readers.text_decoding import TextFile

VARIABLE_HEADER = re.compile(rb"^# name: (.*)\n# type: (?:global )?(.*)\n?", re.MULTILINE)
STRING_COUNT = re.compile(rb"# elements: (\d+) *\n")
STRING_LENGTH = re.compile(rb"\s*# length: (\d+) *\n")
NUMERIC_TYPE = re.compile(
    r"(sparse )?(float |bool |u?int\d+ )?(diagonal )?(matrix|scalar)|bool|(double_)?range|null_matrix"
)


def is_octave(head: list[str]) -> bool:
    return all(any(line.startswith(prefix) for line in head) for prefix in ("# name: ", "# type: "))


def _split_shape(keywords: dict[str, str], tokens: list[str]) -> tuple[list[int], list[str]]:
    """Return a variable's shape, and the tokens that follow it."""
    if "ndims" in keywords:
        count = int(keywords["ndims"])
        return [int(size) for size in tokens[:count]], tokens[count:]
    return [int(keywords.get("rows", 1)), int(keywords.get("columns", 1))], tokens


class _Parser:
    """Works on bytes, in which Octave states the length of a string."""

    def __init__(self, content: bytes, encoding: str) -> None:
        self.content = content
        self.encoding = encoding
        self.position = 0
        self.cell_count = 0

    def _reserve_cells(self, shape: list[int]) -> None:
        self.cell_count += math.prod(max(1, size) for size in shape)
        limits.check_cell_count(self.cell_count)

    def find_header(self) -> re.Match[bytes] | None:
        return VARIABLE_HEADER.search(self.content, self.position)

    def _read_strings(self) -> Array:
        if not (count := STRING_COUNT.match(self.content, self.position)):
            return UNSUPPORTED_VALUE  # it has more than two dimensions
        self.position = count.end()
        texts = []
        for _ in range(int(count[1])):
            if not (length := STRING_LENGTH.match(self.content, self.position)):
                raise ValueError("a string has no length")
            self.position = min(length.end() + int(length[1]), len(self.content))
            texts.append(self.content[length.end() : self.position].decode(self.encoding, "replace"))
        return build_text_array(texts)

    def _read_block(self) -> tuple[dict[str, str], list[str]]:
        """Return the keywords and the data tokens up to the next variable."""
        header = self.find_header()
        end = header.start() if header else len(self.content)
        lines = self.content[self.position : end].decode("latin-1").split("\n")
        self.position = end
        keywords = dict(line[2:].rstrip().partition(": ")[::2] for line in lines if line.startswith("# "))
        data_text = " ".join(line for line in lines if not line.startswith("#"))
        return keywords, data_text.replace("NA", "nan").split()

    def _build_numbers(self, type_name: str, keywords: dict[str, str], tokens: list[str]) -> Array:
        shape, tokens = _split_shape(keywords, tokens)
        if type_name.endswith("range"):
            first, last, step = map(float, tokens[:3])
            count = int((last - first) / step + 1e-9) + 1
            self._reserve_cells([count])
            return first + step * np.arange(count)[None]
        self._reserve_cells(shape)
        values = np.array(tokens, np.uint8 if type_name.startswith("uint8") else float)
        if type_name.startswith("sparse"):
            entries = values.reshape(-1, 3)
            positions = entries[:, :2]
            if not (np.isfinite(positions).all() and (positions >= 1).all() and (positions % 1 == 0).all()):
                raise ValueError("an index is not a positive integer")
            matrix = np.zeros(shape)
            matrix[tuple(positions.T.astype(int) - 1)] = entries[:, 2]
            return matrix
        if "diagonal" in type_name:
            matrix = np.zeros(shape)
            matrix[np.diag_indices(min(shape))] = values
            return matrix
        return values.reshape(shape, order="F" if "ndims" in keywords else "C")

    def read_variable(self) -> tuple[str, Value]:
        if not (header := self.find_header()):
            raise ValueError("a field or an element is absent")
        self.position = header.end()
        name = header[1].decode(self.encoding, "replace").strip()
        type_name = header[2].decode("latin-1").strip()
        if type_name.endswith("string"):
            return name, self._read_strings()
        keywords, tokens = self._read_block()
        if NUMERIC_TYPE.fullmatch(type_name):
            return name, self._build_numbers(type_name, keywords, tokens)
        if type_name == "cell":
            shape, _ = _split_shape(keywords, tokens)
            return name, convert_cell([self.read_variable()[1] for _ in range(math.prod(shape))], shape)
        if type_name == "lazy_index":  # the result of find()
            return name, self.read_variable()[1]
        # A struct's fields, each a cell array in a struct array; or what a function handle captured.
        fields = dict(self.read_variable() for _ in range(int(keywords.get("length", 0))))
        return name, fields if type_name.endswith("struct") else UNSUPPORTED_VALUE


def read_octave_variables(file: TextFile) -> dict[str, Array]:
    """Return the arrays in `file` by name. A struct's field is named like train.X."""
    text = file.open().read()
    encoding = file.encoding if "#".encode(file.encoding) == b"#" else "utf-8"
    parser = _Parser(text.encode(encoding), encoding)
    variables: dict[str, Value] = {}
    while header := parser.find_header():
        try:
            variables.update([parser.read_variable()])
        except ValueError, IndexError, ArithmeticError, RecursionError:
            name = header[1].decode(encoding, "replace").strip()
            raise InputError(msg("Its variable {name} is damaged.", name=name[:40])) from None
    return dict(flatten_structs(variables))
