"""The data preparation, setting hints and results that the spam scenes share."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from mlgui.base.messages import Message, msg
from mlgui.contract.scene import Scene
from mlgui.contract.settings import SettingHint
from mlgui.data.dataset import Dataset, NameFormatter
from mlgui.data.requirements import DataRequirements
from mlgui.data.table import TEST, TRAIN, VALIDATION, Table
from mlgui.models.positive_class import build_positive_class_hints
from mlgui.topics.spam.columns import encode_message_table
from mlgui.topics.spam.corpus import Corpus
from mlgui.topics.spam.settings import NORMALISATION_TOGGLES, SpamSettings

REPORTED_WORD_COUNT = 15


class SpamScene[SettingsT: SpamSettings, StateT, PlotDataT = None](
    Scene[SettingsT, Corpus, StateT, PlotDataT]
):
    data_requirements = DataRequirements(("sms",), is_classification=True, has_test_set=True)
    result_keys: ClassVar[tuple[str, ...]] = (
        "test_accuracy",
        "f1",
        "precision",
        "recall",
        "train_accuracy",
        "validation_error",
        "words",
        "heaviest_words",
    )

    def build_dataset(
        self, table: Table, x: tuple[str, ...], y: str, settings: SettingsT, format_name: NameFormatter
    ) -> Dataset:
        """Return a data set whose X holds the codes of the texts, and whose table holds the texts."""
        encoded_table, x, y = encode_message_table(table, x, y)
        return replace(super().build_dataset(encoded_table, x, y, settings, format_name), table=table)

    def get_used_columns(self, dataset: Dataset, settings: SettingsT) -> tuple[str, ...]:
        """Without `uses_other_columns`, the only feature of a table of messages is the first, their text."""
        first_feature = dataset.feature_names[0]
        has_text = dataset.table.get_column(first_feature).levels is not None
        if has_text and not settings.uses_other_columns:
            return (first_feature, dataset.target_name)
        return super().get_used_columns(dataset, settings)

    def prepare_problem(self, dataset: Dataset, settings: SettingsT) -> Corpus:
        return Corpus(dataset, settings)

    def describe_dataset_size(self, dataset: Dataset) -> Message:
        return msg("m = {m}", m=len(dataset.y_train))

    def get_setting_hints(self, problem: Corpus, settings: SettingsT) -> Mapping[str, SettingHint]:
        text_settings = (SpamSettings.vocabulary_size, SpamSettings.uses_bigrams, *NORMALISATION_TOGGLES)
        hints = {setting.key: SettingHint(is_hidden=not problem.has_text) for setting in text_settings}
        hints["other_columns"] = SettingHint(is_hidden=not problem.has_other_columns)
        return hints | build_positive_class_hints(problem.dataset, problem.positive_class)

    def compute_results(self, problem: Corpus, settings: SettingsT, state: StateT) -> Mapping[str, Any]:
        classifier = problem.fit_classifier(settings)
        test_counts = problem.count_outcomes(classifier, TEST)
        return {
            "test_accuracy": test_counts.accuracy,
            "f1": test_counts.f1,
            "precision": test_counts.precision,
            "recall": test_counts.recall,
            "train_accuracy": problem.count_outcomes(classifier, TRAIN).accuracy,
            "validation_error": problem.compute_error_rate(classifier, VALIDATION),
            "words": len(classifier.vocabulary),
            "heaviest_words": dict(classifier.list_top_words(REPORTED_WORD_COUNT)),
        }
