"""User-visible text: a template and its arguments, translated and formatted only when shown."""

import gettext
import locale
import math
import os
import string
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from mlgui.base.resources import get_resource_path

LANGUAGES = ("en", "ja")
_SUBSCRIPT = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_language = LANGUAGES[0]


@cache
def _load_catalogue(language_code: str) -> gettext.NullTranslations:
    return gettext.translation(
        "mlgui", get_resource_path("assets", "translations"), [language_code], fallback=True
    )


def set_language(language_code: str) -> None:
    """Select the language of all messages in this process: one of `LANGUAGES`."""
    global _language
    _language = language_code


def get_language() -> str:
    """Return the language code last passed to `set_language`, or "en"."""
    return _language


def get_system_language() -> str:
    """Return "ja" or "en" from the environment or the locale. For the command line; the GUI asks Qt."""
    setting = next(filter(None, map(os.environ.get, ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return "ja" if (setting or locale.getlocale()[0] or "").lower().startswith("ja") else "en"


def format_subscript(index: int) -> str:
    """Return a non-negative integer in Unicode subscript digits: 12 gives ₁₂."""
    return str(index).translate(_SUBSCRIPT)


def format_superscript(power: int) -> str:
    """Return an integer in Unicode superscript digits: -7 gives ⁻⁷."""
    return str(power).translate(_SUPERSCRIPT)


def format_number(value: float, digits: int = 3) -> str:
    """Format `value` to `digits` significant digits: 0.0123, 1,234 or 4.5×10⁻⁷. NaN gives a dash.

    Magnitudes in [1e-4, 1e7) have no exponent, and keep all their integer digits.
    """
    if math.isnan(value):
        return "—"
    magnitude = abs(value)
    if math.isinf(value):
        text = "∞"
    elif magnitude and not 1e-4 <= magnitude < 1e7:
        mantissa, power = f"{magnitude:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.15g}×10{format_superscript(int(power))}".removeprefix("1×")
    elif magnitude >= 10**digits - 0.5:
        text = f"{magnitude:,.0f}"
    else:
        text = f"{magnitude:,.{digits}g}"
    return "−" + text if value < 0 else text


def format_signed(change: float, decimals: int = 0) -> str:
    """Format `change` with an explicit sign. A value that rounds to zero gets "+"."""
    return f"{change:+z.{decimals}f}".replace("-", "−")


class _Formatter(string.Formatter):
    """Gives numbers and sequences a default format, for placeholders that have no format spec."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec:
            return format(value, format_spec)
        if isinstance(value, float):
            return format_number(value)
        if isinstance(value, int):
            return f"{value:,}"
        if isinstance(value, list | tuple):
            return ", ".join(self.format_field(item, "") for item in value)
        return str(value)


@dataclass(frozen=True)
class Message:
    """An English template and its arguments. `str` translates it into the current language."""

    template: str
    args: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.translate_to(_language)

    def translate_to(self, language_code: str) -> str:
        """Return the formatted text. A template with no translation stays in English."""
        template = _load_catalogue(language_code).gettext(self.template)
        return _Formatter().vformat(template, (), self.args)


type Text = Message | str  # a plain string is the user's own text, or a symbol


def msg(template: str, /, **args: Any) -> Message:
    """Return a lazily translated message. `template` must be a literal, so that Babel can extract it."""
    return Message(template, args)


def tr(template: str, /, **args: Any) -> str:
    """Return `template` translated into the current language and formatted with `args`."""
    return str(Message(template, args))


class InputError(Exception):
    """Data or settings that cannot be used. Its one argument is the `Message` that names the cause."""
