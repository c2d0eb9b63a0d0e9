"""Settings that the OCR scenes share."""

from mlgui.base.messages import msg
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ChoiceSetting, ControlLocation, Invalidates, NumberSetting, VectorSetting
from mlgui.engine.ocr.pyramid import MIN_STRIDE

GREEDY_DECODER = "lecture"
VITERBI_DECODER = "improved"

STRIDE = NumberSetting(
    key="stride",
    label=msg("Stride, pixels"),
    help=msg("How far the window moves each time. A long stride steps over things."),
    default=MIN_STRIDE,
    slider_range=(MIN_STRIDE, 24),
    is_integer=True,
    multiple_of=MIN_STRIDE,
)
SCALE_STEP = NumberSetting(
    key="scale_step",
    label=msg("Scale step"),
    help=msg("How many times larger each window is than the next. A large step misses sizes in between."),
    default=1.4,
    slider_range=(1.15, 3),
    limits=(1.1, 10),
)
THRESHOLD = NumberSetting(
    key="threshold",
    label=msg("Threshold"),
    help=msg("The score above which a window counts as a find."),
    default=0.4,
    slider_range=(0.02, 0.99),
    limits=(0.001, 1),
)
EXPANSION = NumberSetting(
    key="expansion",
    label=msg("Expansion, pixels"),
    help=msg("How far each find spreads sideways, at its own scale, to join its neighbours into a line."),
    default=12,
    slider_range=(0, 40),
    is_integer=True,
    multiple_of=MIN_STRIDE,
)
DECODER = ChoiceSetting(
    key="decoder",
    label=msg("Decoder"),
    help=msg("The lecture's cuts first and classifies after. The improved one weighs up every way to cut."),
    default=VITERBI_DECODER,
    options={GREEDY_DECODER: msg("Lecture: greedy cuts"), VITERBI_DECODER: msg("Improved: best path")},
)
WINDOW = VectorSetting[None](
    key="window",
    label=msg("Window"),
    help=msg("The window to show: its centre's x and y, and how many times it is enlarged."),
    default=None,
    length=3,
    invalidates=Invalidates.VIEW,
    location=ControlLocation.PLOT,
)


class RecognitionSettings(SceneSettings):
    """The settings that decide which words the pipeline recognises in a photo."""

    stride = STRIDE
    scale_step = SCALE_STEP
    threshold = THRESHOLD
    expansion = EXPANSION
    decoder = DECODER

    @property
    def dilation_radius(self) -> int:
        """`expansion` as a number of windows."""
        return self.expansion // self.stride

    @property
    def uses_viterbi(self) -> bool:
        return self.decoder == VITERBI_DECODER
