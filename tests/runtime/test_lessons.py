"""The claims, expected answers and solutions of the built-in lessons agree with real runs."""

from pkgutil import resolve_name

import pytest

from mlgui.base.messages import LANGUAGES
from mlgui.runtime.lesson import evaluate_conditions
from mlgui.runtime.report import build_report, run_to_completion
from mlgui.storage import lesson_file
from mlgui.topics import TOPICS, find_scene


def get_or_compute_run(experiment, runs):
    """Return the finished run of `experiment` from `runs`, adding it if it is new."""
    same_scene_runs = [run for run in runs if run.scene is experiment.scene]
    for run in same_scene_runs:
        if run.experiment == experiment:
            return run
    runs.append(run_to_completion(experiment, same_scene_runs[-1] if same_scene_runs else None))
    return runs[-1]


@pytest.mark.slow
@pytest.mark.parametrize("name", lesson_file.get_built_in_lessons())
def test_claims_answers_and_solutions_match_runs(name):
    lesson = lesson_file.load_lesson_by_name(name, find_scene)
    assert set(lesson.title) == set(LANGUAGES)
    runs = []
    for number, step in enumerate(lesson.steps, 1):
        step_report = build_report(get_or_compute_run(step.experiment, runs))
        assert set(step.text) == set(LANGUAGES)
        assert step.claim
        assert evaluate_conditions(step.claim, step_report), (
            number,
            step_report["status"],
            step_report["results"],
        )
        assert not step.controls or not step.highlight or step.highlight in step.controls
        # The Doctor's trial fits are slow, so after a change it runs only if its findings are checked.
        if question := step.question:
            changed_run = get_or_compute_run(step.experiment.with_settings(question.change), runs)
            changed_report = build_report(changed_run, with_findings=False)
            assert set(question.prompt) == set(LANGUAGES)
            assert question.compare_reports(step_report, changed_report)[0] == question.expected_direction, (
                number
            )
        if step.goal:
            solved_run = get_or_compute_run(step.experiment.with_settings(step.solution), runs)
            needs_findings = any(key.startswith("findings") for key, _, _ in step.goal)
            assert not evaluate_conditions(step.goal, step_report), number
            assert evaluate_conditions(step.goal, build_report(solved_run, needs_findings)), number


@pytest.mark.parametrize("topic", TOPICS, ids=lambda topic: topic.id)
def test_lessons_and_help_cover_every_scene(topic):
    topic_lessons = [
        lesson_file.load_lesson(entry.path, find_scene)
        for entry in lesson_file.get_built_in_lessons().values()
        if entry.topic == topic.id
    ]
    assert len(topic_lessons) >= 3
    assert {step.experiment.scene.id for lesson in topic_lessons for step in lesson.steps} >= set(
        topic.scene_classes
    )
    assert set(topic.guide.descriptions) >= set(topic.scene_classes) >= set(topic.guide.search_terms)
    assert all(callable(resolve_name(f"mlgui.engine.{name}")) for name in topic.guide.code_listings)
