"""When an iterative fit ends, and why."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Protocol

from mlgui.base.cancellation import iterate_cancellable
from mlgui.base.messages import Message, msg

DIVERGENCE_FACTOR = 1e6  # a cost this many times the initial cost does not recover, and can still be drawn
MIN_DIVERGENCE_STEP_COUNT = 4  # so that the plot of a fast divergence shows its shape
MAX_COST = 1e200  # ends a run even before `MIN_DIVERGENCE_STEP_COUNT` steps
MAX_FINAL_COST_RATIO = 1.001  # to the initial cost; above it, a run at its iteration limit has diverged


class RunStatus(StrEnum):
    """The values are public: they are the `status` of the JSON output."""

    CONVERGED = "converged"
    ITERATION_LIMIT = "iteration-limit"
    DIVERGED = "diverged"
    DONE = "done"


@dataclass(frozen=True)
class Termination:
    status: RunStatus
    reason: Message


DONE = Termination(RunStatus.DONE, msg("Done"))
DIVERGED = Termination(RunStatus.DIVERGED, msg("Stopped: J is blowing up"))
ITERATION_LIMIT = Termination(RunStatus.ITERATION_LIMIT, msg("Stopped: iteration limit"))


class HasCost(Protocol):
    @property
    def cost(self) -> float: ...


def iterate_until_converged[StateT: HasCost](
    initial_state: StateT,
    later_states: Iterator[StateT | None],
    iterations: int,
    tolerance: float,
    cost_at_zero: float,
) -> Generator[StateT | None, None, Termination]:
    """Yield from `later_states` until |ΔJ| < `tolerance`, J diverges, or `iterations` steps are done.

    `cost_at_zero` is J at θ = 0. Divergence is measured from it if the initial cost is lower, so that
    rounding noise after a start at the minimum does not count.
    """
    reference_cost = max(initial_state.cost, cost_at_zero)
    previous = initial_state
    step_count = 0
    while step_count < iterations:
        state = next(later_states)
        yield state
        if state is None:
            continue
        step_count += 1
        max_cost = DIVERGENCE_FACTOR * reference_cost if step_count >= MIN_DIVERGENCE_STEP_COUNT else MAX_COST
        if not state.cost <= max_cost:  # also true for NaN
            return DIVERGED
        if abs(previous.cost - state.cost) < tolerance:
            return Termination(RunStatus.CONVERGED, msg("Converged: |ΔJ| < {epsilon}", epsilon=tolerance))
        previous = state
    return DIVERGED if previous.cost > MAX_FINAL_COST_RATIO * reference_cost else ITERATION_LIMIT


def run_to_convergence[StateT: HasCost](
    state: StateT, later_states: Iterator[StateT], tolerance: float, max_step_count: int
) -> StateT:
    """Return the first state that lowers J by less than `tolerance`, or that at `max_step_count`."""
    for next_state in islice(iterate_cancellable(later_states), max_step_count):
        decrease = state.cost - next_state.cost
        state = next_state
        if decrease < tolerance:
            break
    return state
