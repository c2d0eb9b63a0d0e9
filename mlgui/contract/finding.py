"""What the doctor reports about a run."""

from dataclasses import dataclass, field
from enum import StrEnum

from mlgui.base.messages import Message
from mlgui.contract.settings import SettingValues


class FindingCode(StrEnum):
    """The values are public: they appear in JSON output, in lessons and in docs/doctor.md."""

    BAD_GRADIENT = "bad-gradient"
    CORRELATED = "correlated"
    DEAD_UNITS = "dead-units"
    DIVERGING = "diverging"
    EMPTY_CLUSTER = "empty-cluster"
    HIGH_BIAS = "high-bias"
    HIGH_VARIANCE = "high-variance"
    LEAKAGE = "leakage"
    LOCAL_OPTIMUM = "local-optimum"
    MISSED_TEXT = "missed-text"
    MISSING_MARKER = "missing-marker"
    NEEDS_SCALING = "needs-scaling"
    NO_BETTER_THAN_BASELINE = "no-better-than-baseline"
    NOISY = "noisy"
    NOT_CENTRED = "not-centred"
    NOT_FINITE = "not-finite"
    NOT_GAUSSIAN = "not-gaussian"
    OFF_ROAD = "off-road"
    OSCILLATING = "oscillating"
    PLATEAU = "plateau"
    POOR_THRESHOLD = "poor-threshold"
    ROWS_DROPPED = "rows-dropped"
    SATURATED = "saturated"
    SEPARABLE = "separable"
    SINGULAR = "singular"
    SKEWED_CLASSES = "skewed-classes"
    STOPPED_EARLY = "stopped-early"
    SYMMETRIC_WEIGHTS = "symmetric-weights"
    TOO_SLOW = "too-slow"
    UNSHUFFLED = "unshuffled"


@dataclass(frozen=True)
class Finding:
    code: FindingCode
    title: Message
    message: Message  # the evidence, with this run's numbers
    fix: SettingValues = field(default_factory=dict)  # changes that remove the fault; empty for advice only
    action: Message | None = None  # the text of the button that applies `fix`
