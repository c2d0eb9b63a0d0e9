"""The playground's plots: the editable diagram, the output, the costs and each layer's gradient."""

import numpy as np

from mlgui.base.messages import Text, format_number, msg, tr
from mlgui.contract import shared_settings
from mlgui.plots.bars import Bar, make_bar_chart
from mlgui.plots.marks import Box, Label, Mark
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.topics.network.diagram import make_diagram_drawing, make_sign_legend
from mlgui.topics.network.notation import format_layer_superscript
from mlgui.topics.network.output_drawing import PlaygroundSnapshot, make_output_drawing
from mlgui.topics.network.playground_diagram import iterate_diagram_marks
from mlgui.topics.network.settings import PlaygroundSettings
from mlgui.views.dataset_scatter import get_data_hint
from mlgui.views.formatting import format_percent
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.scene_view import Caption, SceneView
from mlgui.widgets.buttons import Button

FORMULA = r"a^{(l+1)} = g(\Theta^{(l)} a^{(l)}),\quad \Theta \coloneqq \Theta - \alpha \nabla J(\Theta)"
FIRST_LAYER_SIZE = 3  # of a hidden layer that is added to a network with none
MIN_GRADIENT = 1e-7  # the limits of the logarithmic axis
MAX_GRADIENT = 10


class PlaygroundView(SceneView[PlaygroundSnapshot]):
    left_width_percent = 60
    top_height_percent = 63

    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Network"), msg("click an input; drag a weight"))
        self.output_plot = Plot(msg("Output"))
        self.cost_plot = Plot(msg("Cost"))
        self.gradient_plot = Plot(msg("Gradient size in each layer"))
        self.data_plot = self.output_plot
        self.side_plots = [self.output_plot]
        self.lower_plots = [self.cost_plot, self.gradient_plot]
        self.add_switch(self.cost_plot, shared_settings.COST_AXIS)
        self.add_layer_button = Button(msg("+ Layer"), tooltip=msg("Add a hidden layer"), style="segment")
        self.remove_layer_button = Button(
            msg("− Layer"), tooltip=msg("Remove the last hidden layer"), style="segment"
        )
        for button in (self.add_layer_button, self.remove_layer_button):
            self.main_plot.add_to_header(button)
            button.setEnabled(False)
        self.add_layer_button.clicked.connect(self._add_layer)
        self.remove_layer_button.clicked.connect(self._remove_layer)

    def draw_snapshot(self, snapshot: PlaygroundSnapshot) -> Caption:
        self._update_layer_buttons(snapshot.settings.hidden_sizes)
        diagram = make_diagram_drawing(iterate_diagram_marks(snapshot, self.callbacks))
        self.main_plot.draw(diagram, make_sign_legend())
        output, legend = make_output_drawing(snapshot, self.callbacks.point_editor)
        self.output_plot.draw(output, legend, get_data_hint(snapshot))
        self._draw_costs(snapshot)
        self._draw_gradients(snapshot.plot_data.gradient_rms)
        return _make_caption(snapshot)

    def _update_layer_buttons(self, hidden_sizes: tuple[int, ...]) -> None:
        self.add_layer_button.setEnabled(len(hidden_sizes) < PlaygroundSettings.hidden_sizes.max_length)
        self.remove_layer_button.setEnabled(bool(hidden_sizes))

    def _add_layer(self) -> None:
        setting = PlaygroundSettings.hidden_sizes
        sizes = self.callbacks.get_settings().get_value(setting)
        new_sizes = (*sizes, min(sizes, default=FIRST_LAYER_SIZE))
        self.callbacks.change_settings({"hidden": new_sizes[: setting.max_length]})

    def _remove_layer(self) -> None:
        sizes = self.callbacks.get_settings().get_value(PlaygroundSettings.hidden_sizes)
        self.callbacks.change_settings({"hidden": sizes[:-1]})

    def _draw_costs(self, snapshot: PlaygroundSnapshot) -> None:
        drawing = make_history_drawing(
            snapshot,
            "cost",
            msg("training"),
            "J(Θ)",
            log=snapshot.settings.cost_axis == "log",
            step_label=msg("Pass"),
            extra_metrics={} if np.isnan(snapshot.state.holdout_cost) else {"held_cost": msg("held out")},
        )
        self.cost_plot.draw(drawing)

    def _draw_gradients(self, gradient_rms: list[float]) -> None:
        """Draw one bar per layer. They are separate marks, since a logarithmic axis has no 0 to start at."""
        bars = []
        marks: list[Mark] = []
        for row, rms in enumerate(gradient_rms):
            end = min(max(np.nan_to_num(rms), MIN_GRADIENT), MAX_GRADIENT)
            bars.append(Bar(f"Θ{format_layer_superscript(row + 1)}", np.nan))
            marks.append(Box((MIN_GRADIENT, end), (-row - 0.34, -row + 0.34), "accent"))
            marks.append(Label(format_number(rms, 2), end, -row, anchor=(-0.1, 0.5), movable=False))
        x_axis = Axis(tr("Root mean square of ∂J/∂Θ"), (MIN_GRADIENT, MAX_GRADIENT), log=True)
        self.gradient_plot.draw(make_bar_chart(bars, x_axis, marks))


def _make_caption(snapshot: PlaygroundSnapshot) -> Caption:
    state = snapshot.state
    network = state.network
    shape = "–".join(map(str, network.layer_sizes))
    lines: list[Text] = [msg("{shape} units, {count} weights.", shape=shape, count=network.parameter_count)]
    readouts = [(msg("Cost J"), format_number(state.cost))]
    if network.regression:
        lines.append(msg("The output is linear, and J is on y standardised."))
        readouts.append((msg("Held-out cost"), format_number(state.holdout_cost)))
    else:
        readouts.append((msg("Training accuracy"), format_percent(snapshot.plot_data.training_accuracy)))
        if not np.isnan(state.holdout_cost):
            readouts.append((msg("Held-out accuracy"), format_percent(state.holdout_accuracy)))
    return Caption(FORMULA, lines, readouts)
