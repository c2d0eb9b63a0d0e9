"""The moving average against the step, on a linear and a logarithmic axis."""

from mlgui.plots.plot import Plot
from mlgui.runtime.snapshot import Snapshot
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.scene_view import Caption, SceneView
from tests.support.example_topic.moving_average import Estimate, MovingAverageSettings

type MovingAverageSnapshot = Snapshot[MovingAverageSettings, None, Estimate, float]


class MovingAverageView(SceneView[MovingAverageSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot("Estimate")
        self.side_plots = [Plot("Estimate, log")]

    def draw_snapshot(self, snapshot: MovingAverageSnapshot) -> Caption:
        for plot in self.plots:
            plot.draw(make_history_drawing(snapshot, "value", "μ", "μ", plot is not self.main_plot))
        return Caption(r"\mu", [str(snapshot.state.value)], [("Error", f"{snapshot.plot_data:.3f}")])
