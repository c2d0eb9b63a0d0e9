import pytest

from mlgui.base import messages


def test_msg_does_not_interpret_arguments_as_templates():
    assert (
        str(messages.msg("{name}: {x}", name="{0.__class__}", x=[0.12345, 1234]))
        == "{0.__class__}: 0.123, 1,234"
    )


@pytest.mark.parametrize(
    "value, expected",
    [
        (0, "0"),
        (-0.5, "−0.5"),
        (999.6, "1,000"),
        (1234567.8, "1,234,568"),
        (1e-9, "10⁻⁹"),
        (4.56e12, "4.56×10¹²"),
    ],
)
def test_format_number_rounds_groups_and_uses_exponents(value, expected):
    assert messages.format_number(value) == expected
