from mlgui.app.window import appearance
from mlgui.topics import find_topic
from tests.support.monkey import Monkey


def test_random_actions_cause_no_error_or_stale_plot(themed_app, qtbot, tmp_path):
    monkey = Monkey(0, tmp_path, [find_topic(name) for name in ("descent", "logistic", "kmeans", "debug")])
    try:
        monkey.perform_actions(300)
        monkey.check_plots()
    finally:
        monkey.window.close()
        appearance.apply_appearance("light", 1.0, "en")
    assert monkey.failures == []
