"""Limits on input size and memory. Input over a limit raises an `InputError` that names the limit."""

from mlgui.base.messages import InputError, msg

MAX_FILE_BYTES = 500_000_000
MAX_SAVED_FILE_BYTES = 5_000_000_000  # a table and three pinned ones, each of MAX_CELL_COUNT, in Base64
MAX_CELL_COUNT = 50_000_000
MAX_IMAGE_PIXELS = 100_000_000
MAX_COLUMN_COUNT = 100_000
MAX_CLASS_COUNT = 50
MAX_FEATURE_COUNT = 5_000
MAX_HISTORY_BYTES = 512_000_000
MAX_UNDO_BYTES = 64_000_000  # for each scene
MAX_RECENT_WORK_COUNT = 100  # for each window's directory
MAX_RECENT_WORK_BYTES = 2_000_000_000  # for each window's directory
MAX_ABS_VALUE = 1e50  # costs square the values, and curvature squares them again


def exceeds_recent_work_bounds(entry_count: int, byte_count: int) -> bool:
    """Return whether a recent-work directory is over its limits. A single entry may have any size."""
    return entry_count > MAX_RECENT_WORK_COUNT or (entry_count > 1 and byte_count > MAX_RECENT_WORK_BYTES)


def check_feature_count(count: int) -> None:
    """Raise `InputError` if `count` > `MAX_FEATURE_COUNT`. For methods that form an n × n matrix."""
    if count > MAX_FEATURE_COUNT:
        raise InputError(
            msg("{count} features are over the limit of {limit}.", count=count, limit=MAX_FEATURE_COUNT)
        )


def check_file_size(byte_count: int) -> None:
    """Raise `InputError` if `byte_count` > `MAX_FILE_BYTES`."""
    if byte_count > MAX_FILE_BYTES:
        raise InputError(msg("It is over the limit of {limit} MB.", limit=MAX_FILE_BYTES // 10**6))


def check_column_count(count: int) -> None:
    """Raise `InputError` if `count` > `MAX_COLUMN_COUNT`."""
    if count > MAX_COLUMN_COUNT:
        raise InputError(
            msg("{count} columns are over the limit of {limit}.", count=count, limit=MAX_COLUMN_COUNT)
        )


def check_cell_count(count: int) -> None:
    """Raise `InputError` if `count` > `MAX_CELL_COUNT`."""
    if count > MAX_CELL_COUNT:
        raise InputError(
            msg("{count} cells are over the limit of {limit}.", count=count, limit=MAX_CELL_COUNT)
        )
