"""The options that override the detection of a file's format."""

from collections.abc import Callable
from dataclasses import dataclass

from mlgui.base.messages import InputError, msg

Progress = Callable[[float], None]  # called with the fraction read so far; it may raise to cancel
DOUBLE_COLON = "::"  # the only separator of more than one character
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}


@dataclass(frozen=True)
class ReadOptions:
    """An empty or None field is detected from the file."""

    encoding: str = ""
    separator: str = ""
    header: int | None = None  # the header's 1-based row number; 0 if there is none
    sheet: str = ""
    decimal: str = ""
    missing: str = ""  # an additional marker for missing values
    fill: bool = False  # impute missing features with the training mean, instead of dropping their rows
    label_case: str = ""  # "merge" or "keep" labels that differ only in letter case
    transpose: bool = False  # the file has a column for each example

    def __post_init__(self) -> None:
        object.__setattr__(self, "separator", SEPARATOR_NAMES.get(self.separator.lower(), self.separator))
        is_too_long = len(self.separator) > 1 and self.separator != DOUBLE_COLON
        if is_too_long or not self.separator.isascii() or self.separator in tuple('"\n\r\0'):
            raise InputError(msg("The separator must be one ASCII character, or tab, space or ::."))
        if self.decimal not in ("", ".", ",") or (self.header or 0) < 0:
            raise InputError(msg("The decimal mark must be . or , and the header row must not be negative."))
