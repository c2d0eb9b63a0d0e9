"""An editable table of ratings and film features, and one user's θ and predictions."""

from functools import partial

import numpy as np

from mlgui.base.grid import Grid
from mlgui.base.messages import Text, format_number, msg
from mlgui.plots.bars import Bar, make_bar_chart, truncate_text
from mlgui.plots.marks import Box, Handle, Label, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.raster_marks import HeatMap
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.recommender.content import (
    FILM_TITLES,
    MISSING_RATING,
    USER_NAMES,
    ContentBasedSettings,
    UserParameters,
)
from mlgui.topics.recommender.drawings import RATINGS_LEGEND, make_cell_box, make_rating_cells
from mlgui.views.scene_view import Caption, SceneView

FORMULA = (
    r"\min_\theta\ \frac{1}{2} \sum_{i:\, r(i,j)=1} (\theta^T x^{(i)} - y^{(i,j)})^2"
    r" + \frac{\lambda}{2} \sum_{k=1}^{n} \theta_k^2"
)
FEATURE_NAMES = (msg("romance"), msg("action"))
PARAMETER_NAMES: tuple[Text, ...] = ("θ₀", *FEATURE_NAMES)
MAX_RATING = 5
MAX_RATING_OPACITY = 0.45  # of the heat map
FEATURE_INCREMENT = 0.1  # per click
FEATURE_SPAN = (-0.15, 1.15)
FEATURE_GRID = Grid.from_ranges(FEATURE_SPAN, FEATURE_SPAN, 30)
# In the table, user j is at x = j, and the two features follow.
FEATURE_COLUMN_X = (len(USER_NAMES) + 0.3, len(USER_NAMES) + 1.45)
FEATURE_COLUMN_LEFT_EDGES = (len(USER_NAMES) - 0.35, len(USER_NAMES) + 0.87)  # for clicks

type ContentBasedSnapshot = Snapshot[ContentBasedSettings, None, UserParameters]


class ContentBasedView(SceneView[ContentBasedSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Films by users"), msg("click a cell to change it"))
        self.theta_plot = Plot(msg("The user's θ"))
        self.prediction_plot = Plot(msg("The user's predictions"), msg("drag a film"))
        self.side_plots = [self.prediction_plot]
        self.lower_plots = [self.theta_plot]

    def draw_snapshot(self, snapshot: ContentBasedSnapshot) -> Caption:
        state = snapshot.state
        user = snapshot.settings.user_number - 1
        self.main_plot.draw(self._make_table_drawing(state, user), RATINGS_LEGEND)
        self.prediction_plot.draw(self._make_prediction_drawing(state, user))
        self.theta_plot.draw(
            _make_theta_chart(snapshot, user), hint=msg("user {name}", name=USER_NAMES[user])
        )
        return _make_caption(state, user)

    def _make_table_drawing(self, state: UserParameters, user: int) -> Drawing:
        marks = make_rating_cells(state.Y, state.predictions, (0, MAX_RATING), font_size=16)
        for (film, j), value in np.ndenumerate(state.X[:, 1:]):
            opacity = round(0.06 + 0.35 * min(abs(value), 1), 2)
            marks += [
                make_cell_box(FEATURE_COLUMN_X[j], film, "good", opacity),
                Label(format_number(value, 2), FEATURE_COLUMN_X[j], -film, inline=True, size=14),
            ]
        marks.append(Box((user - 0.5, user + 0.5), (0.52 - len(FILM_TITLES), 0.48), "ink", outline=True))

        x_ticks: dict[float, Text] = dict(enumerate(USER_NAMES))
        x_ticks.update(zip(FEATURE_COLUMN_X, FEATURE_NAMES, strict=True))
        y_ticks: dict[float, Text] = {-film: truncate_text(title) for film, title in enumerate(FILM_TITLES)}
        x_axis = Axis("", (-0.55, len(USER_NAMES) + 2), ticks=x_ticks)
        y_axis = Axis("", (0.46 - len(FILM_TITLES), 0.54), ticks=y_ticks)
        return Drawing(marks, x_axis, y_axis, on_press=partial(self._handle_table_press, state))

    def _handle_table_press(self, state: UserParameters, pointer: Pointer) -> None:
        x, y = pointer.point
        film = min(max(round(-y), 0), len(FILM_TITLES) - 1)
        if x < FEATURE_COLUMN_LEFT_EDGES[0]:
            self._increment_rating(state, film, user=min(max(round(x), 0), len(USER_NAMES) - 1))
        else:
            self._increment_feature(state, film, j=1 if x > FEATURE_COLUMN_LEFT_EDGES[1] else 0)

    def _increment_rating(self, state: UserParameters, film: int, user: int) -> None:
        """Cycle the rating through 0 to `MAX_RATING` and missing, and select `user`."""
        Y = np.nan_to_num(state.Y, nan=MISSING_RATING)
        Y[film, user] = MISSING_RATING if Y[film, user] >= MAX_RATING else Y[film, user] + 1
        self.callbacks.change_settings({"ratings": Y.tolist(), "user": user + 1})

    def _increment_feature(self, state: UserParameters, film: int, j: int) -> None:
        """Add `FEATURE_INCREMENT` to feature `j` of `film`, wrapping from 1 to 0."""
        features = state.X[:, 1:].copy()
        value = features[film, j]
        features[film, j] = 0 if value >= 1 else min(1, round(value + FEATURE_INCREMENT, 1))
        self.callbacks.change_settings({"films": features.tolist()})

    def _make_prediction_drawing(self, state: UserParameters, user: int) -> Drawing:
        """Return θᵀx over the two features, with a handle for each film."""
        theta = state.Theta[user]
        predictions = theta[0] + theta[1] * FEATURE_GRID.u + theta[2] * FEATURE_GRID.v[:, None]
        marks: list[Mark] = [HeatMap(FEATURE_GRID, predictions / MAX_RATING * MAX_RATING_OPACITY, ["model"])]
        for film, (_, u, v) in enumerate(state.X):
            text = f"{FILM_TITLES[film]} {state.predictions[film, user]:.1f}"
            marks += [
                Handle(u, v, partial(self._drag_film, state, film), FILM_TITLES[film], "ink"),
                Label(text, u, v, anchor=(1.1 if u > 0.5 else -0.1, 0.5)),
            ]
        return Drawing(
            marks,
            Axis(FEATURE_NAMES[0], FEATURE_SPAN),
            Axis(FEATURE_NAMES[1], FEATURE_SPAN),
            get_hover_text=lambda u, v: f"θᵀx = {format_number(theta @ [1, u, v])}",
        )

    def _drag_film(self, state: UserParameters, film: int, u: float, v: float) -> None:
        features = state.X[:, 1:].copy()
        features[film] = np.clip([u, v], 0, 1).round(2)
        self.callbacks.drag_settings({"films": features.tolist()})


def _make_theta_chart(snapshot: ContentBasedSnapshot, user: int) -> Drawing:
    bars = [
        Bar(name, value, "accent", format_number(value))
        for name, value in zip(PARAMETER_NAMES, snapshot.state.Theta[user], strict=True)
    ]
    bar_positions = -np.arange(len(bars))
    pinned_marks = [
        Points(pin.snapshot.state.Theta[user], bar_positions, pin.colour, shape="d", size=13, name=pin.label)
        for pin in snapshot.pins
    ]
    return make_bar_chart(bars, Axis(msg("Stars"), (-6, 7)), pinned_marks)


def _make_caption(state: UserParameters, user: int) -> Caption:
    """Show the terms of θᵀx for the first film that `user` has not rated, or else for film 0."""
    unrated_films = np.flatnonzero(np.isnan(state.Y[:, user]))
    film = int(unrated_films[0]) if len(unrated_films) else 0
    terms = " + ".join(
        f"{format_number(theta_k)} × {format_number(x_k)}"
        for theta_k, x_k in zip(state.Theta[user], state.X[film], strict=True)
    )
    lines: list[Text] = [
        msg("User {name} on {title}:", name=USER_NAMES[user], title=FILM_TITLES[film]),
        f"θᵀx = {terms} = {format_number(state.predictions[film, user])}".replace("+ −", "− "),
        msg("Each user has a linear regression of their own, over the films that they rated."),
    ]
    return Caption(FORMULA, lines, [(msg("Cost J"), format_number(state.cost))])
