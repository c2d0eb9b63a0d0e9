"""The spam tab, driven with mouse and key events."""

from PySide6.QtCore import QPoint

from tests.support.builders import create_experiment


def test_typing_changes_the_prediction_without_retraining(open_window):
    driver = open_window(create_experiment("spam"))
    view = driver.frame.view
    run_id = driver.snapshot.run_id
    assert view.term_plot.title.text == "Verdict: spam"
    view.message_field.selectAll()
    driver.qtbot.keyClicks(view.message_field, "<b>see you at lunch")
    assert driver.snapshot.run_id == run_id and view.term_plot.title.text == "Verdict: not spam"
    assert view.message_field.text() == driver.values["message"] == "<b>see you at lunch"


def test_clicking_tags_updates_error_category_counts(open_window):
    driver = open_window(create_experiment("spam", scene="errors"))
    table = driver.wait_until_idle().frame.view.table
    for row in (0, 1, 2, 1):
        cell = table.visualItemRect(table.item(row, 3))
        driver.click(table.viewport(), QPoint(cell.left() + 12, cell.center().y()))
        driver.wait_until_idle()
    snapshot = driver.snapshot
    results = snapshot.experiment.scene.compute_results(snapshot.problem, snapshot.settings, snapshot.state)
    assert results["counts"] == {"prize": 0, "advert": 2, "personal": 0, "spelling": 0}
    assert table.rowCount() == len(results["mistakes"]) == round(828 * results["validation_error"])
