"""The base class of each scene's typed settings."""

from collections.abc import Mapping
from typing import Any, ClassVar, Self, cast

from mlgui.contract import shared_settings
from mlgui.contract.settings import Setting, SettingValues


class SceneSettings:
    """An immutable set of values, read through the `Setting` attributes that a subclass declares.

    Controls appear in the order of declaration, with inherited settings first. Declaring an inherited
    setting again moves it to the new position.
    """

    declarations: ClassVar[Mapping[str, Setting[Any]]] = {}  # by key, without `seed`
    seed = shared_settings.SEED

    def __init_subclass__(cls) -> None:
        declarations: dict[str, Setting[Any]] = {}
        for base in reversed(cls.__mro__):
            for attribute in vars(base).values():
                if isinstance(attribute, Setting) and base is not SceneSettings:
                    declarations.pop(attribute.key, None)
                    declarations[attribute.key] = attribute
        cls.declarations = declarations

    def __init__(self, values: SettingValues) -> None:
        self._values = values

    def get_value[T](self, setting: Setting[T]) -> T:
        """Return the value of a setting that is selected at run time."""
        return cast(T, self._values[setting.key])

    def get_optional_value[T](self, setting: Setting[T]) -> T | None:
        """Return the value of `setting`, or None if this scene does not have it."""
        return self._values.get(setting.key)

    def to_dict(self) -> dict[str, Any]:
        """Return all values by key."""
        return dict(self._values)

    def with_changes(self, changes: SettingValues) -> Self:
        """Return a copy with `changes` applied. Raise KeyError for a key that this scene does not have."""
        if unknown_keys := changes.keys() - self._values.keys():
            raise KeyError(f"{type(self).__name__} has no settings {sorted(unknown_keys)}")
        return type(self)({**self._values, **changes})

    def select_changes(self, changes: SettingValues) -> dict[str, Any]:
        """Return the entries of `changes` that differ from the current values."""
        return {key: value for key, value in changes.items() if value != self._values[key]}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SceneSettings) and self._values == other._values

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._values!r})"
