"""Error analysis: the user tags the misclassified validation messages with categories, which are counted."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, msg
from mlgui.contract.scene import SceneInfo, SceneKind
from mlgui.contract.scene_settings import SceneSettings
from mlgui.contract.settings import ControlLocation, Invalidates, NamedNumbersSetting, TextSetting
from mlgui.topics.spam.base_scene import SpamScene
from mlgui.topics.spam.corpus import Corpus, SpamClassifier
from mlgui.topics.spam.settings import SpamSettings

DEFAULT_CATEGORIES: dict[str, Text] = {
    "prize": msg("Prize"),
    "advert": msg("Advert"),
    "personal": msg("Personal"),
    "spelling": msg("Spelling"),
}


class _CategorySettings(SceneSettings):
    """A base class of its own, so that this control precedes those of `SpamSettings`."""

    categories = TextSetting(
        key="categories",
        label=msg("Your own categories"),
        help=msg("Names for the kinds of mistake, separated by commas."),
        default="",
        is_user_content=True,
        invalidates=Invalidates.VIEW,
    )


class ErrorAnalysisSettings(SpamSettings, _CategorySettings):
    tags = NamedNumbersSetting[None](
        key="tags",
        label=msg("Tags"),
        help=msg("Each is a category, and the number of a message's row in the data."),
        default=None,
        is_user_content=True,
        limits=(1, 1e9),
        max_length=10_000,
        invalidates=Invalidates.VIEW,
        location=ControlLocation.PLOT,
    )


def get_row_number(corpus: Corpus, row: int) -> int:
    """Return the number by which a tag refers to the message at index `row`: its row id, counted from 1."""
    return int(corpus.dataset.row_ids[row]) + 1


def find_misclassified_rows(corpus: Corpus, classifier: SpamClassifier) -> list[int]:
    """Return the indices of the misclassified evaluation rows, in descending order of |z|."""
    is_evaluated = corpus.dataset.split_labels == corpus.evaluation_split
    is_misclassified = (classifier.z >= 0) != corpus.is_spam
    rows: Array = np.flatnonzero(is_evaluated & is_misclassified)
    confidence: Array = np.abs(classifier.z[rows])
    return [int(rows[index]) for index in np.argsort(-confidence)]


def get_category_labels(settings: ErrorAnalysisSettings) -> dict[str, Text]:
    """Return labels by name: of the typed categories or else the defaults, then of any other in a tag."""
    items = settings.categories.replace("、", ",").split(",")
    typed_names = [name for item in items if (name := item.strip())]
    tagged_names = [name for name, _ in settings.tags or ()]
    names = [*(typed_names or DEFAULT_CATEGORIES), *tagged_names]
    return {name: DEFAULT_CATEGORIES.get(name, name) for name in names}


def count_by_category(corpus: Corpus, settings: ErrorAnalysisSettings, rows: list[int]) -> dict[str, int]:
    """Return how many of `rows` are tagged with each category.

    A message keeps its tags once it is classified correctly, so there may be tags on other rows.
    """
    row_numbers = {get_row_number(corpus, row) for row in rows}
    counts = Counter(name for name, row_number in set(settings.tags or ()) if row_number in row_numbers)
    return {name: counts[name] for name in get_category_labels(settings)}


class ErrorAnalysisScene(SpamScene[ErrorAnalysisSettings, SpamClassifier]):
    info = SceneInfo(
        title=msg("Error analysis"),
        question=msg("What kinds of message does it get wrong?"),
        kind=SceneKind.INSTANT,
        view="mlgui.topics.spam.error_analysis_view:ErrorAnalysisView",
    )
    settings_class = ErrorAnalysisSettings
    result_keys = (*SpamScene.result_keys, "mistakes", "counts")

    def create_initial_state(
        self, problem: Corpus, settings: ErrorAnalysisSettings, previous: SpamClassifier | None
    ) -> SpamClassifier:
        return problem.fit_classifier(settings)

    def compute_results(
        self, problem: Corpus, settings: ErrorAnalysisSettings, state: SpamClassifier
    ) -> Mapping[str, Any]:
        rows = find_misclassified_rows(problem, state)
        misclassified = [
            {
                "row": get_row_number(problem, row),
                "text": problem.get_text(row),
                "spam": problem.is_spam[row],
                "z": state.z[row],
            }
            for row in rows
        ]
        return {
            **super().compute_results(problem, settings, state),
            "mistakes": misclassified,
            "counts": count_by_category(problem, settings, rows),
        }
