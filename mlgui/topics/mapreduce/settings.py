"""The settings of the worker pool, which both scenes have."""

from mlgui.base.messages import msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, Invalidates, NumberSetting, TextSetting, ToggleSetting

MAX_ROW_COUNT = 5_000_000

WORKER_COUNT = NumberSetting(
    key="workers",
    label=msg("Workers"),
    help=msg("Each gets an equal shard of the examples."),
    default=4,
    slider_range=(1, 8),
    limits=(1, 64),
    is_integer=True,
    invalidates=Invalidates.START,
)
BACKEND = ChoiceSetting(
    key="backend",
    label=msg("Workers are"),
    help=msg("Dask starts processes on this machine, or joins the scheduler whose address you type."),
    default="threads",
    options={"threads": msg("Threads"), "dask": msg("A Dask cluster")},
    is_saved=False,
    invalidates=Invalidates.START,
)


def _uses_dask(settings: SceneSettings) -> bool:
    return settings.get_value(BACKEND) == "dask"


ADDRESS = TextSetting(
    key="address",
    label=msg("Scheduler's address"),
    help=msg(
        "Such as tcp://host:8786. Leave it empty for a cluster on this machine. Your data is sent there."
    ),
    default="",
    invalidates=Invalidates.START,
    visible_if=_uses_dask,
    is_saved=False,
)
STRAGGLER = ToggleSetting(
    key="straggler",
    label=msg("Slow one down (simulated)"),
    help=msg("The last worker waits three times as long as it works, and at least 2 ms."),
    default=False,
)
