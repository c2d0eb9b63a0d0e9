import pytest

from mlgui.base.messages import InputError, msg
from mlgui.contract import shared_settings
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import MatrixSetting, NumberSetting, ToggleSetting, VectorSetting

COMMON = {"key": "x", "label": msg("x"), "help": msg("x"), "default": 0}


@pytest.mark.parametrize(
    "setting, good, bad",
    [
        (
            NumberSetting(slider_range=(1, 10), is_integer=True, **COMMON),
            {"3": 3, "1e1": 10},
            ["0", "2.5", "nan", "", True, None],
        ),
        (ToggleSetting(**COMMON), {"True": True, "off": False, 1: True}, ["maybe"]),
        (VectorSetting(**COMMON), {"1, −2": (1, -2), "[1.5 2]": (1.5, 2)}, ["", "1,a", "inf", 3]),
        (
            MatrixSetting(column_count=2, **COMMON),
            {"1,2; 3,4": ((1, 2), (3, 4)), "[[1, 2], [3, 4]]": ((1, 2), (3, 4))},
            ["1;2"],
        ),
    ],
)
def test_settings_parse_text_and_name_what_they_expect(setting, good, bad):
    assert {text: setting.parse_value(text) for text in good} == good
    for value in bad:
        with pytest.raises(InputError, match="x must be"):
            setting.parse_value(value)


class BaseSettings(SceneSettings):
    alpha = shared_settings.ALPHA
    lam = shared_settings.LAMBDA


class DerivedSettings(BaseSettings):
    degree = shared_settings.DEGREE
    alpha = shared_settings.ALPHA


def test_scene_settings_list_inherited_keys_first_unless_declared_again():
    assert list(BaseSettings.declarations) == ["alpha", "lambda"]
    assert list(DerivedSettings.declarations) == ["lambda", "degree", "alpha"]


def test_scene_settings_read_attributes_by_key_and_change_only_in_copies():
    settings = BaseSettings({"alpha": 0.1, "lambda": 2.0, "seed": 0})
    assert settings.with_changes({"lambda": 3.0}).lam == 3.0
    assert settings.lam == 2.0
    assert settings.select_changes({"alpha": 0.1, "lambda": 5.0}) == {"lambda": 5.0}
    with pytest.raises(KeyError, match="lam"):
        settings.with_changes({"lam": 3.0})
