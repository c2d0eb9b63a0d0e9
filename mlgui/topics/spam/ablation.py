"""An ablation study: the validation error after changing one setting at a time."""

from collections.abc import Iterator, Mapping
from typing import Any

from mlgui.base.messages import msg
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.settings import SettingValues
from mlgui.data.dataset import Dataset
from mlgui.topics.spam.base_scene import SpamScene
from mlgui.topics.spam.corpus import Corpus
from mlgui.topics.spam.settings import NORMALISATION_TOGGLES, SpamSettings, is_logistic

VOCABULARY_SIZES = (10, 30, 100, 300, 1000, 3000, 10_000, 50_000)

type AblationState = tuple[float, ...]  # the error rates so far, in the order of `_list_ablations`


def list_option_changes(corpus: Corpus, settings: SpamSettings) -> list[SettingValues]:
    """Return no change, then the other model, then the inverse of each toggle that applies to `corpus`."""
    toggles = list(NORMALISATION_TOGGLES) if corpus.has_text else []
    if corpus.has_other_columns:
        toggles.append(SpamSettings.uses_other_columns)
    return [
        {},
        {"model": "svm" if is_logistic(settings) else "logistic"},
        *({toggle.key: not settings.get_value(toggle)} for toggle in toggles),
    ]


def _list_ablations(corpus: Corpus, settings: SpamSettings) -> list[SettingValues]:
    """Return the option changes, followed by each vocabulary size if `corpus` has text."""
    sizes = VOCABULARY_SIZES if corpus.has_text else ()
    return [*list_option_changes(corpus, settings), *({"vocabulary": size} for size in sizes)]


class AblationScene(SpamScene[SpamSettings, AblationState]):
    """Each step trains one more classifier, and measures its error on the corpus's `evaluation_split`."""

    info = SceneInfo(
        title=msg("What helps?"),
        question=msg("Is stemming worth it? Measure it."),
        kind=SceneKind.SWEEP,
        view="mlgui.topics.spam.ablation_view:AblationView",
    )
    settings_class = SpamSettings
    result_keys = (*SpamScene.result_keys, "tried")

    def get_used_columns(self, dataset: Dataset, settings: SpamSettings) -> tuple[str, ...]:
        """The other columns are always used, because both values of their toggle are measured."""
        return super().get_used_columns(dataset, settings.with_changes({"other_columns": True}))

    def get_max_step_count(self, problem: Corpus, settings: SpamSettings) -> int:
        return len(_list_ablations(problem, settings)) - 1

    def create_initial_state(
        self, problem: Corpus, settings: SpamSettings, previous: AblationState | None
    ) -> AblationState:
        return next(self.iterate_states(problem, settings, ()))

    def iterate_states(
        self, problem: Corpus, settings: SpamSettings, state: AblationState
    ) -> Iterator[AblationState]:
        for changes in _list_ablations(problem, settings)[len(state) :]:
            classifier = problem.fit_classifier(settings.with_changes(changes))
            state = (*state, problem.compute_error_rate(classifier, problem.evaluation_split))
            yield state

    def compute_results(
        self, problem: Corpus, settings: SpamSettings, state: AblationState
    ) -> Mapping[str, Any]:
        ablations = [
            {"change": changes, "validation_error": error}
            for changes, error in zip(_list_ablations(problem, settings), state, strict=False)
        ]
        return {**super().compute_results(problem, settings, state), "tried": ablations}
