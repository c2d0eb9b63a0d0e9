"""The settings that the polynomial fit and the bias–variance scene share."""

from dataclasses import replace

from mlgui.contract import shared_settings

MAX_DEGREE = 15
DEGREE = replace(shared_settings.DEGREE, default=5, slider_range=(1, MAX_DEGREE))
LAMBDA = replace(shared_settings.LAMBDA, default=0.0, slider_range=(1e-7, 100))
