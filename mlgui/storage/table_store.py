"""Tables stored once under their digest, for autosave files to refer to."""

import errno
import json
import os
import shutil
import zipfile
from collections.abc import Collection
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import numpy as np

from mlgui.base.messages import msg
from mlgui.data.table import Table
from mlgui.storage.atomic_write import open_atomically
from mlgui.storage.document import encode_json_value
from mlgui.storage.table_schema import TableDocument, decode_table, encode_table
from mlgui.storage.validation import reject_value, validate_document

DIGEST_PATTERN = "[0-9a-f]{64}"


class TableStore:
    """The directory `tables` inside `parent_directory`.

    Each file is an .npz with two byte arrays: `document`, the table's JSON, and `arrays`, the binary
    data that the JSON refers to as {"byte_range": [start, stop]}.
    """

    def __init__(self, parent_directory: Path) -> None:
        self.directory = parent_directory / "tables"
        self._loaded_tables: WeakValueDictionary[str, Table] = WeakValueDictionary()

    def get_path(self, digest: str) -> Path:
        return self.directory / f"{digest}.npz"

    def save_table(self, table: Table) -> str:
        """Write `table` unless it is already stored, and return its digest."""
        path = self.get_path(table.digest)
        if path.exists():
            return table.digest
        self.directory.mkdir(exist_ok=True)
        if shutil.disk_usage(self.directory).free < table.nbytes:  # fail without filling the disk first
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        chunks = [np.empty(0, np.uint8)]
        offsets = [0]

        def encode_value(value: object) -> Any:
            if not isinstance(value, memoryview):
                return encode_json_value(value)
            chunks.append(np.frombuffer(value, np.uint8))
            offsets.append(offsets[-1] + len(value))
            return {"byte_range": offsets[-2:]}

        document = json.dumps(encode_table(table), default=encode_value).encode()
        with open_atomically(path) as file:
            np.savez(file, document=np.frombuffer(document, np.uint8), arrays=np.concatenate(chunks))
        return table.digest

    def load_table(self, digest: str, field: str) -> Table:
        """`field` is the JSON path at which `digest` was found."""
        if (table := self._loaded_tables.get(digest)) is not None:
            return table
        try:
            with np.load(self.get_path(digest)) as file:
                arrays = file["arrays"].data
                document = json.loads(
                    file["document"].tobytes(),
                    object_hook=lambda item: (
                        arrays[slice(*item["byte_range"])] if "byte_range" in item else item
                    ),
                )
        except (FileNotFoundError, EOFError, KeyError, ValueError, zipfile.BadZipFile) as error:
            expected = msg("an intact file in the directory {directory}", directory=str(self.directory))
            raise reject_value(field, digest, expected) from error
        table = decode_table(validate_document(document, TableDocument), field)
        self._loaded_tables[digest] = table
        return table

    def remove_other_tables(self, digests: Collection[str]) -> None:
        for path in self.directory.glob("*.npz"):
            if path.stem not in digests:
                path.unlink()
