"""The findings on data that needs scaling or centring. Each topic supplies its own evidence."""

from mlgui.base.messages import Message, msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.settings import SettingValues


def make_scaling_finding(evidence: Message, other_changes: SettingValues) -> Finding:
    """Return a finding whose fix is standard scaling, together with `other_changes`."""
    return Finding(
        FindingCode.NEEDS_SCALING,
        msg("the features need scaling"),
        evidence,
        {"scaling": "standard", **other_changes},
        msg("Standardise the features"),
    )


def make_centring_finding(evidence: Message) -> Finding:
    return Finding(
        FindingCode.NOT_CENTRED,
        msg("the data is not centred"),
        evidence,
        {"mean_normalisation": True},
        msg("Subtract the mean"),
    )
