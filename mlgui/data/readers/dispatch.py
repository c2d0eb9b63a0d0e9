"""Selects a file's reader: by its suffix if that identifies the format, otherwise by its first lines."""

from dataclasses import dataclass, field, replace
from io import BytesIO
from itertools import islice
from pathlib import Path

from mlgui.base import limits
from mlgui.base.messages import InputError, msg
from mlgui.data.images import IMAGE_SUFFIXES, read_image
from mlgui.data.missing_values import mark_missing_values
from mlgui.data.readers.archive_limits import GZIP_SIGNATURE, decompress_gzip
from mlgui.data.readers.options import Progress, ReadOptions
from mlgui.data.readers.unsupported_formats import reject_unsupported_data, reject_unsupported_image
from mlgui.data.table import Table

FORMAT_DETECTION_LINES = 50
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SUPPORTED_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".data",
    ".dat",
    ".log",
    ".tab",
    ".arff",
    ".libsvm",
    ".mat",
    ".npy",
    ".npz",
    ".gz",
    *WORKBOOK_SUFFIXES,
    *IMAGE_SUFFIXES,
)


@dataclass(frozen=True)
class FileSource:
    """A file and its reading options. If `content` is set, as for pasted text, `path` is only a name."""

    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    content: bytes | None = None

    def read(self, progress: Progress = lambda _: None) -> Table:
        """Read the table. Raise InputError, with the file's name and the cause, if that fails."""
        try:
            return replace(self._read_table(progress), impute_missing=self.options.fill)
        except UnicodeError:
            reason: object = (
                msg("Its text is not in the encoding {name}.", name=self.options.encoding)
                if self.options.encoding
                else msg(
                    "It is not a text file in a known encoding. Save it as UTF-8 CSV, or name its encoding."
                )
            )
        except InputError as error:
            reason = error.args[0]
        except OSError as error:
            reason = error.strerror or msg("It is damaged, or compressed in an unusual way.")
        raise InputError(msg("Cannot read {file}: {reason}", file=self.path.name, reason=reason))

    def _read_table(self, progress: Progress) -> Table:
        limits.check_file_size(self.path.stat().st_size if self.content is None else len(self.content))
        content = self.path.read_bytes() if self.content is None else self.content
        path = self.path.with_suffix("") if self.path.suffix.lower() == ".gz" else self.path
        is_verbatim = self.content is None
        if content.startswith(GZIP_SIGNATURE):
            content = decompress_gzip(content)
            is_verbatim = False
        reject_unsupported_image(content, path.suffix.lower())
        if path.suffix.lower() in IMAGE_SUFFIXES:
            return read_image(BytesIO(content))
        # The readers are imported late, for a quick start.
        from mlgui.data.readers.ratings import add_film_titles
        from mlgui.data.readers.text_columns import merge_label_spellings

        table = _read_binary(content, path, self.options, progress)
        if table is None:
            table = _read_text(content, path, self.options, progress, self.path if is_verbatim else None)
        if table.image_size is not None:
            return table
        table = mark_missing_values(table, [self.options.missing])
        table = merge_label_spellings(table, self.options.label_case)
        return add_film_titles(table, path)


def _read_binary(content: bytes, path: Path, options: ReadOptions, progress: Progress) -> Table | None:
    """Return None unless it is a workbook or a binary file of arrays."""
    from mlgui.data.readers import array_roles, matlab, named_arrays, numpy_files

    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        from mlgui.data.readers.workbook import read_workbook

        return read_workbook(content, options, progress)
    if suffix == ".mat" and b"\0" in content[:256]:
        return named_arrays.convert_variables(matlab.read_matlab_variables(content, progress), path, options)
    if suffix not in (".npy", ".npz"):
        return None
    variables = numpy_files.read_numpy_variables(content)
    if suffix == ".npz" or variables.keys() != {numpy_files.UNNAMED}:
        return named_arrays.convert_variables(variables, path, options)
    with_siblings, notes = array_roles.read_sibling_arrays(
        variables[numpy_files.UNNAMED], path, options.transpose
    )
    table = named_arrays.convert_variables(with_siblings or variables, path, options)
    return replace(table, notes=notes + table.notes)


def _read_text(
    content: bytes, path: Path, options: ReadOptions, progress: Progress, source_path: Path | None
) -> Table:
    """`source_path` is the file that holds exactly `content`, if there is one."""
    from mlgui.data.readers import arff, delimited, libsvm, named_arrays, octave, text_decoding

    reject_unsupported_data(content)
    encoding = options.encoding or text_decoding.detect_encoding(content)
    file = text_decoding.TextFile(content, encoding, source_path, progress)
    head = list(islice(file.open(), FORMAT_DETECTION_LINES))
    is_arff = path.suffix.lower() == ".arff" or any(line.lower().startswith("@relation") for line in head)
    if is_arff or (libsvm.is_libsvm(head) and not options.separator):
        if options.transpose:
            raise InputError(msg("ARFF and libsvm files cannot be transposed."))
        table = arff.read_arff(file.open(), options.missing) if is_arff else libsvm.read_libsvm(file.open())
    elif octave.is_octave(head):
        table = named_arrays.convert_variables(octave.read_octave_variables(file), path, options)
    else:
        table = delimited.read_delimited(file, options)
    if options.encoding:
        return table
    return replace(table, notes=text_decoding.describe_encoding(encoding) + table.notes)


def read_table(path: Path, **options: object) -> Table:
    """Read the file at `path`. `options` are fields of `ReadOptions`."""
    return FileSource(path, ReadOptions(**options)).read()  # type: ignore[arg-type]
