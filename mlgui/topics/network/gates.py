"""Logic gates made of sigmoid units, with weights that are set by hand or learnt."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.cancellation import run_to_last_state
from mlgui.base.messages import msg
from mlgui.contract.finding import Finding, FindingCode
from mlgui.contract.run_result import RunResult
from mlgui.contract.scene import PlaybackOptions, Scene, SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import (
    ChoiceSetting,
    ControlLocation,
    Invalidates,
    NumberSetting,
    SettingHint,
    VectorSetting,
    resolve_vector,
)
from mlgui.data.dataset import Dataset
from mlgui.data.requirements import DataRequirements
from mlgui.diagnosis.convergence import Fix, find_fix, make_convergence_finding
from mlgui.engine.neural_network import Network, NetworkCost
from mlgui.engine.optimisation.gradient_descent import iterate_gradient_descent
from mlgui.engine.optimisation.objective import evaluate_objective

BINARY_INPUTS = ((0, 0), (0, 1), (1, 0), (1, 1))
LEARNING_STEP_COUNT = 24
ITERATIONS_PER_STEP = 40  # of gradient descent
ALPHA = 4.0
OUTPUT_TOLERANCE = 0.4  # of |h − y|; below 0.5, so that h ≈ 0.5 counts as neither 0 nor 1
CANDIDATE_SEED_COUNT = 20


class LogicGate(NamedTuple):
    """A truth table, and a network that computes it."""

    inputs: tuple[tuple[int, ...], ...]
    targets: tuple[int, ...]
    course_weights: tuple[float, ...]  # the lecture's θ
    hidden_sizes: tuple[int, ...] = ()

    @property
    def network(self) -> Network:
        return Network((len(self.inputs[0]), *self.hidden_sizes, 1))

    @property
    def objective(self) -> NetworkCost:
        return NetworkCost(self.network, np.array(self.inputs, float), np.array(self.targets, float)[:, None])

    def compute_outputs(self, theta: Array) -> Array:
        """Return h(x) for each row of the truth table."""
        return self.network.compute_hypothesis(self.network.compute_scores(theta, self.objective.X))[:, 0]

    def find_correct_rows(self, theta: Array) -> Array:
        """Return a mask of the rows whose output is within `OUTPUT_TOLERANCE` of the target."""
        mask: Array = np.abs(self.compute_outputs(theta) - self.targets) < OUTPUT_TOLERANCE
        return mask


GATES = {
    "and": LogicGate(BINARY_INPUTS, (0, 0, 0, 1), (-30, 20, 20)),
    "or": LogicGate(BINARY_INPUTS, (0, 1, 1, 1), (-10, 20, 20)),
    "not": LogicGate(((0,), (1,)), (1, 0), (10, -20)),
    "nor": LogicGate(BINARY_INPUTS, (1, 0, 0, 0), (10, -20, -20)),
    "xnor": LogicGate(BINARY_INPUTS, (1, 0, 0, 1), (-30, 10, 20, -20, 20, -20, -10, 20, 20), (2,)),
}


class GatesSettings(SceneSettings):
    gate_name = ChoiceSetting(
        key="gate",
        label=msg("Gate"),
        help=msg("The function to compute. XNOR needs a hidden layer: (x₁ AND x₂) OR (x₁ NOR x₂)."),
        default="xnor",
        options={name: name.upper() for name in GATES},
        invalidates=Invalidates.START,
    )
    mode = ChoiceSetting(
        key="mode",
        label=msg("Weights"),
        help=msg("Where the weights come from. You can always drag them."),
        default="course",
        options={
            "course": msg("Start from the course's"),
            "zero": msg("Start from zero: your turn"),
            "learn": msg("Let it learn them"),
        },
        invalidates=Invalidates.START,
    )
    weights = VectorSetting[None](
        key="weights",
        label=msg("Type them"),
        help=msg("For one unit: the bias, then each input's weight. For XNOR: each Θ column by column."),
        default=None,
        invalidates=Invalidates.START,
        reset_on_change_of=("gate", "mode", "seed"),
    )
    row_number = NumberSetting[int | None](
        key="row",
        label=msg("Row"),
        help=msg("The row of the truth table to send through the network."),
        default=None,
        slider_range=(1, 4),
        is_integer=True,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
        reset_on_change_of=("gate", "mode"),
    )

    @property
    def gate(self) -> LogicGate:
        return GATES[self.gate_name]

    @property
    def is_learning(self) -> bool:
        return self.mode == "learn"


class GatesState(NamedTuple):
    theta: Array
    step: int = 0  # when learning, `ITERATIONS_PER_STEP` iterations each; otherwise the row's index


class GatesScene(Scene[GatesSettings, None, GatesState]):
    info = SceneInfo(
        title=msg("Gates"),
        question=msg("How do simple units add up to XNOR?"),
        kind=SceneKind.STEPS,
        view="mlgui.topics.network.gates_view:GatesView",
    )
    settings_class = GatesSettings
    data_requirements = DataRequirements(())
    playback = PlaybackOptions(supports_resume=False)
    result_keys = ("cost", "train_accuracy", "outputs", "theta")

    def prepare_problem(self, dataset: Dataset, settings: GatesSettings) -> None:
        return None

    def get_setting_hints(self, problem: None, settings: GatesSettings) -> Mapping[str, SettingHint]:
        theta = self.create_initial_state(problem, settings, None).theta
        return {"weights": SettingHint(auto_value=tuple(theta.round(2).tolist()))}

    def get_max_step_count(self, problem: None, settings: GatesSettings) -> int:
        return LEARNING_STEP_COUNT if settings.is_learning else len(settings.gate.inputs) - 1

    def create_initial_state(
        self, problem: None, settings: GatesSettings, previous: GatesState | None
    ) -> GatesState:
        network = settings.gate.network
        if settings.is_learning:
            theta = network.initialise_weights(np.random.default_rng([settings.seed, 1]))
        elif settings.mode == "course":
            theta = np.array(settings.gate.course_weights, float)
        else:
            theta = np.zeros(network.parameter_count)
        return GatesState(resolve_vector("weights", settings.weights, theta))

    def iterate_states(
        self, problem: None, settings: GatesSettings, state: GatesState
    ) -> Iterator[GatesState]:
        objective = settings.gate.objective
        theta = state.theta
        for step in range(state.step + 1, self.get_max_step_count(problem, settings) + 1):
            if settings.is_learning:
                start = evaluate_objective(objective, theta)
                iterates = iterate_gradient_descent(objective, start, ALPHA)
                theta = run_to_last_state(start, islice(iterates, ITERATIONS_PER_STEP)).theta
            yield GatesState(theta, step)

    def compute_results(self, problem: None, settings: GatesSettings, state: GatesState) -> Mapping[str, Any]:
        gate = settings.gate
        return {
            "cost": gate.objective.compute_cost(state.theta),
            "train_accuracy": gate.find_correct_rows(state.theta).mean(),
            "outputs": gate.compute_outputs(state.theta),
            "theta": [W.T for W in gate.network.get_weight_matrices(state.theta)],
        }

    def diagnose_run(self, result: RunResult[GatesSettings, None, GatesState]) -> list[Finding] | None:
        """Report a local minimum if learning gets a row wrong, and succeeds from other random weights."""
        settings = result.settings
        if not settings.is_learning:
            return None
        gate = settings.gate
        theta = result.final_state.theta
        wrong_row_count = int((~gate.find_correct_rows(theta)).sum())
        if not wrong_row_count:
            return []

        def run_trial(fix: Fix) -> Fix | None:
            trial = result.rerun_with(fix)
            is_solved = gate.find_correct_rows(trial.final_state.theta).all()
            return {"seed": trial.settings.seed, "weights": None} if is_solved else None

        candidates = ({"seed": seed, "weights": None} for seed in range(CANDIDATE_SEED_COUNT))
        fix = find_fix(settings.to_dict(), candidates, run_trial)
        if fix is None:
            return []
        message = msg(
            "From this start it gets {count} of the rows wrong, with J = {cost}. From another it gets none.",
            count=wrong_row_count,
            cost=gate.objective.compute_cost(theta),
        )
        action = msg("Start from other weights")
        return [make_convergence_finding(FindingCode.LOCAL_OPTIMUM, message, fix, action)]
