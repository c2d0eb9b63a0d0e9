"""Values of settings as text."""

from collections.abc import Mapping
from typing import Any

from mlgui.base.messages import Text, msg
from mlgui.contract.data_selection import DATA_KEYS
from mlgui.contract.settings import ChoiceSetting, Setting, SettingHint


def format_setting_value(value: Any, *, for_entry: bool = False) -> str:
    """Return `value` as text that `Setting.parse_value` accepts.

    By default it is exact and has no spaces, as `--set` needs. `for_entry` formats it for an entry field:
    six significant digits, spaces after separators, and empty text for None.
    """
    if isinstance(value, list | tuple):
        if not value:
            return "0"
        separator = ";" if isinstance(value[0], list | tuple) else ","
        items = (format_setting_value(item, for_entry=for_entry) for item in value)
        return (f"{separator} " if for_entry else separator).join(items)
    if value is None:
        return "" if for_entry else "auto"
    return f"{value:z.6g}" if for_entry and isinstance(value, float) else str(value)


def describe_setting_value(
    key: str, value: Any, settings_by_key: Mapping[str, Setting[Any]], hints: Mapping[str, SettingHint]
) -> Text:
    """Return a short label such as "α = 0.1", for a setting or one of `DATA_KEYS`.

    A `value` of None stands for the `auto_value` of the setting's hint.
    """
    if key in DATA_KEYS:
        return msg("{symbol} = {value}", symbol=key, value=value)
    setting = settings_by_key[key]
    if value is None and key in hints:
        value = hints[key].auto_value
    if isinstance(setting, ChoiceSetting) and value is not None:
        option = setting.options[value]
        return msg("{label}: {value}", label=setting.label, value=option) if value == "none" else option
    if isinstance(value, bool):
        return msg("{label}: {value}", label=setting.label, value=msg("on") if value else msg("off"))
    symbol = setting.symbol or setting.label
    return msg("{symbol} = {value}", symbol=symbol, value=msg("auto") if value is None else value)
