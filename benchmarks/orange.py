"""Times Orange's teaching widgets on the same data, and prints JSON. Run it with Orange's own Python."""

import json
import os
import sys
import tempfile
from functools import partial

from benchmarks.common import SIZES, make_cluster_data, make_ring_data, make_sine_data, measure_median_time_ms

HALF_STEP_BUTTON_TEXTS = ("Reassign Membership", "Recompute Centroids")


def main(seed):
    import pyqtgraph
    from AnyQt.QtWidgets import QApplication, QPushButton
    from Orange.classification import SVMLearner
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
    from orangecontrib.educational.widgets.owgradientdescent import OWGradientDescent
    from orangecontrib.educational.widgets.owkmeans import OWKmeans
    from orangecontrib.educational.widgets.owpolynomialclassification import OWPolynomialClassification
    from orangecontrib.educational.widgets.owpolynomialregression import OWPolynomialRegression

    def change_regression_degree(widget, k):
        widget.controls.polynomialexpansion.setValue(5 + k % 2)

    def change_kernel_width(widget, k):
        widget.set_learner(SVMLearner(gamma=1.0 + k % 2, probability=True, max_iter=-1))
        widget.handleNewSignals()

    def change_boundary_degree(widget, k):
        widget.controls.degree.setValue(3 + k % 2)

    def click_restart(widget, k):
        next(button for button in widget.findChildren(QPushButton) if button.text() == "Restart").click()

    def click_half_step(widget, k):
        """Start a k-means half step. Only the first frame of its animation is timed."""
        button = next(
            button for button in widget.findChildren(QPushButton) if button.text() in HALF_STEP_BUTTON_TEXTS
        )
        button.click()

    def wait_for_animation(widget):
        while any(
            b.text() in HALF_STEP_BUTTON_TEXTS and not b.isEnabled() for b in widget.findChildren(QPushButton)
        ):
            app.processEvents()

    def run_and_paint(action, widget, k):
        action(widget, k)
        widget.findChild(pyqtgraph.PlotWidget).viewport().update()
        app.processEvents()

    app = QApplication(["orange"])
    classes = DiscreteVariable("y", ("0", "1"))
    cases = {
        "svm kernel width": (OWPolynomialClassification, make_ring_data, classes, change_kernel_width),
        "boundary degree": (OWPolynomialClassification, make_ring_data, classes, change_boundary_degree),
        "regression degree": (
            OWPolynomialRegression,
            make_sine_data,
            ContinuousVariable("y"),
            change_regression_degree,
        ),
        "cost surface rebuilt": (OWGradientDescent, make_sine_data, ContinuousVariable("y"), click_restart),
        "k-means step": (OWKmeans, make_cluster_data, None, click_half_step),
    }
    times = {case: {} for case in cases}
    for case, (widget_class, make_data, target, action) in cases.items():
        for m in SIZES:
            X, y = make_data(m, seed)
            widget = widget_class()
            widget.show()
            widget.resize(1100, 750)
            features = [ContinuousVariable(f"x{j}") for j in range(X.shape[1])]
            widget.set_data(Table.from_numpy(Domain(features, target), X, y))
            widget.handleNewSignals()
            times[case][m] = round(
                measure_median_time_ms(
                    partial(run_and_paint, action, widget), between=partial(wait_for_animation, widget)
                ),
                1,
            )
            widget.close()
    print(json.dumps(times, indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as profile_directory:  # Orange must not touch the user's settings
        os.environ.update({f"XDG_{part}_HOME": profile_directory for part in ("CONFIG", "DATA", "CACHE")})
        os.environ["QT_API"] = "pyqt5"  # mlgui's Qt sets it to pyside6
        main(int(sys.argv[1]))
