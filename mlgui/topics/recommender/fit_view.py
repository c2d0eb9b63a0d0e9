"""The ratings table with predictions, the new user's top ten, a map of the films, and the RMSE by step."""

import numpy as np

from mlgui.base.arrays import Array
from mlgui.base.messages import Text, format_number, msg
from mlgui.data.dataset import compute_padded_span
from mlgui.plots.bars import Bar, make_bar_chart, truncate_text
from mlgui.plots.hit_testing import find_nearest_point
from mlgui.plots.marks import Box, Label, LineSegments, Mark, Points
from mlgui.plots.plot import Plot
from mlgui.plots.transform import Axis
from mlgui.plots.viewport import Drawing, Pointer
from mlgui.runtime.snapshot import Snapshot
from mlgui.topics.recommender.drawings import RATINGS_LEGEND, make_rating_cells
from mlgui.topics.recommender.plot_data import TABLE_FILM_COUNT, CollaborativeFilteringPlotData, FilmMap
from mlgui.topics.recommender.problem import FactorisationState, RatingsProblem
from mlgui.topics.recommender.recommendations import Recommendations
from mlgui.topics.recommender.settings import CollaborativeFilteringSettings
from mlgui.views.dataset_scatter import find_outermost_points
from mlgui.views.history_curve import make_history_drawing
from mlgui.views.scene_view import Caption, SceneView

FORMULA = (
    r"J = \frac{1}{2} \sum_{r(i,j)=1} (\theta^{(j)T} x^{(i)} - y^{(i,j)})^2"
    r" + \frac{\lambda}{2} ({\|X\|}^2 + {\|\Theta\|}^2)"
)
MAP_DIRECTION_COUNT = 9  # in which the outermost film is a candidate for a label
MAX_MAP_LABEL_COUNT = 6
MAX_MAP_LABEL_LENGTH = 16
RATING_DECREMENT_COUNT = 9  # a click lowers a rating by ⌊range / this count⌋, and by at least 1

type CollaborativeFilteringSnapshot = Snapshot[
    CollaborativeFilteringSettings, RatingsProblem, FactorisationState, CollaborativeFilteringPlotData
]


class CollaborativeFilteringView(SceneView[CollaborativeFilteringSnapshot]):
    def create_plots(self) -> None:
        self.main_plot = Plot(msg("Ratings: Y ≈ XΘᵀ"), msg("click under “You” to rate"))
        self.recommendation_plot = Plot(msg("Your top ten"))
        self.map_plot = Plot(msg("Map of films"), msg("click one"))
        self.rmse_plot = Plot(msg("Error as it learns"))
        self.side_plots = [self.map_plot, self.rmse_plot]
        self.lower_plots = [self.recommendation_plot]

    def draw_snapshot(self, snapshot: CollaborativeFilteringSnapshot) -> Caption:
        problem = snapshot.problem
        plot_data = snapshot.plot_data
        self.main_plot.draw(self._make_table_drawing(problem, plot_data), RATINGS_LEGEND)
        self.map_plot.draw(self._make_map_drawing(problem, plot_data.film_map))
        self.rmse_plot.draw(_make_rmse_drawing(snapshot))
        self._draw_recommendations(problem, plot_data.recommendations)
        return _make_caption(snapshot)

    def _draw_recommendations(self, problem: RatingsProblem, recommendations: Recommendations) -> None:
        predictions = _clip_new_user_predictions(problem, recommendations.predictions)
        bars = [
            Bar(problem.titles[film], predictions[film], "model", f"{predictions[film]:.1f}")
            for film in recommendations.top_films
        ]
        if not bars:
            hint = msg("no film has enough ratings")
        elif recommendations.ratings_by_film:
            hint = msg("from {count} ratings of yours", count=len(recommendations.ratings_by_film))
        else:
            hint = msg("you have rated nothing yet")
        min_rating, max_rating = problem.rating_range
        axis = Axis("", (min(0, min_rating), 1.1 * max_rating))
        self.recommendation_plot.draw(make_bar_chart(bars, axis), hint=hint)

    def _make_table_drawing(
        self, problem: RatingsProblem, plot_data: CollaborativeFilteringPlotData
    ) -> Drawing:
        """Return a row per film. Column 0 is the new user, and the users of the excerpt follow."""
        excerpt = plot_data.excerpt
        ratings_by_film = plot_data.recommendations.ratings_by_film
        films: list[int] = excerpt.films.tolist()
        new_user_ratings = [ratings_by_film.get(film, np.nan) for film in films]
        new_user_predictions = _clip_new_user_predictions(
            problem, plot_data.recommendations.predictions[films]
        )
        ratings = np.column_stack([new_user_ratings, excerpt.ratings])
        predictions = np.column_stack([new_user_predictions, excerpt.predictions])
        column_count = ratings.shape[1]
        if films:
            marks = make_rating_cells(ratings, predictions, problem.rating_range)
            marks.append(Box((-0.5, 0.5), (0.5 - len(films), 0.48), "ink", outline=True))
        else:
            marks = [Label(msg("No title holds that text."), column_count / 2, -TABLE_FILM_COUNT / 2)]

        def find_film(y: float) -> int | None:
            row = round(-y)
            return films[row] if 0 <= row < len(films) else None

        def handle_press(pointer: Pointer) -> None:
            x, y = pointer.point
            film = find_film(y)
            if film is None:
                return
            if x > 0.5:
                self._select_film(film)
            else:
                self._cycle_rating(problem, ratings_by_film, film)

        def get_hover_text(_x: float, y: float) -> str | None:
            film = find_film(y)
            if film is None:
                return None
            message = msg(
                "{title}\nfilm {film}, {count} ratings",
                title=problem.titles[film],
                film=film + 1,
                count=int(problem.rating_counts[film]),
            )
            return str(message)

        x_ticks: dict[float, Text] = {0: msg("You"), **{k: str(k) for k in range(1, column_count)}}
        y_ticks: dict[float, Text] = {
            -row: truncate_text(problem.titles[film]) for row, film in enumerate(films)
        }
        x_axis = Axis("", (-0.53, column_count - 0.5), ticks=x_ticks)
        y_axis = Axis("", (0.46 - TABLE_FILM_COUNT, 0.54), ticks=y_ticks)
        return Drawing(marks, x_axis, y_axis, on_press=handle_press, get_hover_text=get_hover_text)

    def _make_map_drawing(self, problem: RatingsProblem, film_map: FilmMap) -> Drawing:
        x, y = film_map.positions.T  # index 0 is the selected film
        neighbours = slice(1, 1 + len(film_map.neighbours))
        titles = [problem.titles[film] for film in film_map.films]
        marks: list[Mark] = [
            LineSegments(x[0], y[0], x[neighbours], y[neighbours], width=1.5),
            Points(x, y, 0, size=7, describe=titles.__getitem__),
            Points(x[0], y[0], size=13),
        ]
        labelled_indices = list(dict.fromkeys([0, *find_outermost_points(x, y, MAP_DIRECTION_COUNT)]))
        for index in labelled_indices[:MAX_MAP_LABEL_COUNT]:
            is_selected = index == 0
            text = truncate_text(titles[index], MAX_MAP_LABEL_LENGTH)
            colour = "model" if is_selected else "muted"
            marks.append(Label(text, x[index], y[index], colour, anchor=(0.5, 1.2), bold=is_selected))

        def handle_press(pointer: Pointer) -> None:
            index, _ = find_nearest_point(pointer.scale, x, y, pointer.x, pointer.y)
            self._select_film(int(film_map.films[min(index, len(x) - 1)]))

        x_axis = Axis("", compute_padded_span(x, 0.12), sticky=True)
        y_axis = Axis("", compute_padded_span(y, 0.18), sticky=True)
        return Drawing(marks, x_axis, y_axis, hide_axes=True, on_press=handle_press)

    def _select_film(self, film: int) -> None:
        self.callbacks.change_settings({"film": film + 1})

    def _cycle_rating(self, problem: RatingsProblem, ratings_by_film: dict[int, float], film: int) -> None:
        """Give an unrated `film` the highest rating, or lower its rating. Below the lowest, it is removed."""
        min_rating, max_rating = problem.rating_range
        decrement = max(1, (max_rating - min_rating) // RATING_DECREMENT_COUNT)
        new_rating = ratings_by_film[film] - decrement if film in ratings_by_film else max_rating
        new_ratings = {**ratings_by_film, film: new_rating}
        pairs = [(index + 1, rating) for index, rating in new_ratings.items() if rating >= min_rating]
        self.callbacks.change_settings({"my_ratings": pairs or None})


def _clip_new_user_predictions(problem: RatingsProblem, predictions: Array) -> Array:
    """Clip to the rating range extended to 0, which is the prediction without mean normalisation."""
    min_rating, max_rating = problem.rating_range
    return predictions.clip(min(0, min_rating), max_rating)


def _make_rmse_drawing(snapshot: CollaborativeFilteringSnapshot) -> Drawing:
    baseline_rmse = snapshot.problem.baseline_rmse
    if np.isnan(baseline_rmse):  # there is no test set
        return make_history_drawing(snapshot, "train_rmse", msg("training"), msg("RMSE"), log=False)
    return make_history_drawing(
        snapshot,
        "test_rmse",
        msg("held out"),
        msg("RMSE"),
        log=False,
        reference=(baseline_rmse, msg("film means")),
        extra_metrics={"train_rmse": msg("training")},
    )


def _make_caption(snapshot: CollaborativeFilteringSnapshot) -> Caption:
    problem = snapshot.problem
    state = snapshot.state
    film_map = snapshot.plot_data.film_map
    lines: list[Text] = []
    if not snapshot.plot_data.recommendations.ratings_by_film and not problem.is_mean_normalised:
        lines.append(msg("You have no ratings, so λ makes your θ zero, and every prediction 0."))
    neighbour_texts = [
        f"{problem.titles[film]} ({format_number(distance, 2)})"
        for film, distance in zip(film_map.neighbours, film_map.neighbour_distances, strict=True)
    ]
    lines.append(
        msg(
            "Nearest to {title} by ‖xᵢ − xⱼ‖: {films}",
            title=problem.titles[film_map.selected_film],
            films=neighbour_texts or "—",
        )
    )
    readouts = [
        (msg("Cost J"), format_number(state.cost, 5)),
        (msg("Training RMSE"), format_number(state.train_rmse)),
        (msg("Held-out RMSE"), format_number(state.test_rmse)),
        (msg("Film means alone"), format_number(problem.baseline_rmse)),
    ]
    next_step: Text = ""
    if snapshot.settings.solver == "alternating":
        next_step = msg("Solve for Θ") if state.updates_users_next else msg("Solve for X")
    return Caption(FORMULA, lines, readouts, next_step)
