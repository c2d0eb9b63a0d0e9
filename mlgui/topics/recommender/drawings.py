"""A table of ratings, drawn as cells. The cell in row r and column c is centred at (c, −r)."""

import numpy as np

from mlgui.base.arrays import Array, Span
from mlgui.base.messages import format_number, msg
from mlgui.plots.legend import LegendEntry
from mlgui.plots.marks import Box, Label, Mark

RATINGS_LEGEND = (LegendEntry(msg("rated"), "accent", "s"), LegendEntry(msg("predicted"), "model", "s"))
CELL_HALF_WIDTH = 0.47
CELL_HALF_HEIGHT = 0.46
RATING_OPACITY_RANGE = (0.06, 0.85)
PREDICTION_OPACITY_RANGE = (0.06, 0.55)
DARK_CELL_OPACITY = 0.6  # above it, the text has the colour for accent backgrounds
MAX_FIXED_POINT_PREDICTION = 99  # above it, a decimal place would not fit the cell


def make_cell_box(column: float, row: float, colour: str, opacity: float) -> Box:
    x_range = (column - CELL_HALF_WIDTH, column + CELL_HALF_WIDTH)
    y_range = (-row - CELL_HALF_HEIGHT, -row + CELL_HALF_HEIGHT)
    return Box(x_range, y_range, colour, opacity)


def make_rating_cells(
    ratings: Array, predictions: Array, rating_range: Span, font_size: int = 12
) -> list[Mark]:
    """Return a cell for each of `ratings` (rows, columns), in bold. A NaN shows the prediction instead."""
    marks: list[Mark] = []
    for (row, column), rating in np.ndenumerate(ratings):
        is_rated = not np.isnan(rating)
        value = float(rating if is_rated else predictions[row, column])
        opacity_range = RATING_OPACITY_RANGE if is_rated else PREDICTION_OPACITY_RANGE
        opacity = round(float(np.interp(value, rating_range, opacity_range)), 2)
        if is_rated or abs(value) > MAX_FIXED_POINT_PREDICTION:
            text = format_number(value, 2)
        else:
            text = f"{value:z.1f}".replace("-", "−")
        text_colour = "on_accent" if opacity > DARK_CELL_OPACITY else "ink"
        marks += [
            make_cell_box(column, row, "accent" if is_rated else "model", opacity),
            Label(text, column, -row, text_colour, bold=is_rated, inline=True, size=font_size),
        ]
    return marks
