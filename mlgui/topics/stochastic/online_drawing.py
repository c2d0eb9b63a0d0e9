"""The history of the rewards, and the caption parts, that the views of the online scenes share."""

from collections.abc import Callable

from mlgui.base.grid import round_up
from mlgui.base.messages import Text, msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Curve, Mark, Rule
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing
from mlgui.runtime.history import MetricTable
from mlgui.topics.stochastic.online import EXAMPLES_PER_STEP, FREEZE_STEP, ExpectedRewards, OnlineLearner

UPDATE_FORMULA = r"\theta_j \coloneqq \theta_j - \alpha\, (h_\theta(x) - y)\, x_j"
MODEL_STYLES = {  # by step metric, in paint order
    "best": LegendEntry(msg("the truth"), "ink", "dashes"),
    "frozen": LegendEntry(msg("frozen"), "accent", "line"),
    "online": LegendEntry(msg("online"), "model", "line"),
}
VISIBLE_STEP_COUNT = 700


def make_reward_drawing(metrics: MetricTable, step: int, y_label: Text) -> Drawing:
    """Return each model's expected reward against the examples seen, for the latest steps up to `step`."""
    first_step = max(metrics.first_step, step - VISIBLE_STEP_COUNT)
    rows = slice(first_step - metrics.first_step, step + 1 - metrics.first_step)
    example_counts = EXAMPLES_PER_STEP * metrics.steps[rows]
    marks: list[Mark] = []
    if first_step < FREEZE_STEP:
        marks.append(Rule(x=EXAMPLES_PER_STEP * FREEZE_STEP, colour="accent", label=msg("copy frozen")))
    max_reward = 0.0
    for metric, style in MODEL_STYLES.items():
        rewards = metrics.get_series(metric)[rows]
        is_dashed = style.shape == "dashes"
        width = 1.5 if is_dashed else 2.5
        marks.append(
            Curve(example_counts, rewards, style.colour, dashed=is_dashed, width=width, name=style.text)
        )
        max_reward = max(max_reward, rewards.max())
    x_span = EXAMPLES_PER_STEP * first_step, EXAMPLES_PER_STEP * max(step, VISIBLE_STEP_COUNT / 2)
    x_axis = Axis(msg("Examples seen"), x_span, integer_ticks=True)
    return Drawing(marks, x_axis, Axis(y_label, (0, round_up(1.2 * max_reward)), sticky=True))


def make_reward_readouts(
    rewards: ExpectedRewards, format_reward: Callable[[float], str]
) -> list[tuple[Text, str]]:
    return [
        (MODEL_STYLES["online"].text, format_reward(rewards.online)),
        (MODEL_STYLES["frozen"].text, format_reward(rewards.frozen)),
        (MODEL_STYLES["best"].text, format_reward(rewards.optimal)),
    ]


def describe_progress(learner: OnlineLearner) -> Text:
    return msg(
        "Each of {count} examples made one update and was dropped. Only θ is kept.",
        count=learner.example_count,
    )
