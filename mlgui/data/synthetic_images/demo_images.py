"""The built-in images for photo OCR. Each contains text that the user chooses."""

import textwrap
from collections.abc import Callable

from numpy.random import Generator
from PIL import Image, ImageDraw

from mlgui.base.messages import InputError, msg
from mlgui.data.synthetic_images import bundled_assets, degradation, scenery, training_images
from mlgui.data.synthetic_images.backgrounds import generate_smooth_noise
from mlgui.data.synthetic_images.bundled_assets import load_font
from mlgui.data.synthetic_images.sampling import BLACK, Box
from mlgui.data.synthetic_images.text_rendering import Shadow, TextStyle, draw_text, typeset_text

CANVAS_SIZE = (1280, 840)
SUPERSAMPLING = 2  # the canvas is reduced by this factor at the end, for anti-aliasing
MAX_TEXT_LENGTH = 60
MAX_CAP_HEIGHT = 120  # in canvas pixels
LINE_SPACING = 1.55  # in cap heights
OFF_WHITE = (250, 250, 250)
CREAM = (250, 236, 196)
CHARCOAL = (36, 32, 34)


def render_shop_front(rng: Generator, text: str) -> Image.Image:
    canvas = Image.new("RGB", CANVAS_SIZE, (150, 148, 146))
    draw = ImageDraw.Draw(canvas)
    scenery.draw_bricks(draw, rng, (0, 0, 1280, 790), (158, 82, 62), 26)
    for x in (170, 540, 910):
        scenery.draw_window(draw, rng, (x, -60, x + 200, 110), 3, 2, OFF_WHITE)
    draw.rectangle((110, 170, 1170, 790), (24, 74, 66))  # facade
    draw.rectangle((130, 190, 1150, 370), None, CREAM, 4)
    name_style = TextStyle(load_font("RobotoSlab-Bold", 90), CREAM)
    _draw_fitted_text(canvas, rng, text, name_style, (170, 200, 1110, 360))
    scenery.draw_window(draw, rng, (160, 470, 800, 730), 2, 1, CREAM)
    scenery.draw_window(draw, rng, (890, 470, 1110, 780), 1, 1, CREAM)
    for index, x in enumerate(range(100, 1180, 60)):  # awning
        colour = OFF_WHITE if index % 2 else (200, 58, 52)
        draw.rounded_rectangle((x, 385, x + 60, 462), 24, colour, corners=(False, False, True, True))
    draw.rectangle((915, 550, 1085, 625), OFF_WHITE)
    door_style = TextStyle(load_font("Karla-ExtraBold", 60), (190, 30, 36))
    _draw_fitted_text(canvas, rng, "OPEN", door_style, (930, 552, 1070, 623), slope=0.03)
    window_style = TextStyle(load_font("Cabin-MediumItalic", 60), OFF_WHITE)
    _draw_fitted_text(canvas, rng, "Since 1987", window_style, (200, 560, 440, 640))
    return _downsample_and_degrade(canvas, rng)


def render_road_sign(rng: Generator, text: str) -> Image.Image:
    canvas = scenery.render_sky(CANVAS_SIZE)
    draw = ImageDraw.Draw(canvas)
    draw.rectangle((0, 690, 1280, 840), (112, 146, 74))  # grass
    for x in (60, 210, 1060, 1220):
        scenery.draw_tree(draw, rng, x, 730, rng.uniform(330, 480))
    for x in range(0, 1280, 34):  # fence
        draw.rectangle((x, 700, x + 14, 800), (232, 228, 214))
    for x in (390, 870):  # posts
        draw.rectangle((x, 300, x + 20, 840), (120, 124, 130))
    draw.rounded_rectangle((290, 90, 990, 470), 28, (20, 74, 156), OFF_WHITE, 9)
    sign_style = TextStyle(load_font("Cabin-Bold", 90), OFF_WHITE)
    _draw_fitted_text(canvas, rng, text, sign_style, (340, 130, 940, 430))
    draw.rounded_rectangle((360, 510, 920, 610), 14, (252, 206, 44), CHARCOAL, 5)
    warning_style = TextStyle(load_font("LeagueSpartan-SemiBold", 60), CHARCOAL)
    _draw_fitted_text(canvas, rng, "DRIVE SLOWLY", warning_style, (400, 520, 880, 600))
    return _downsample_and_degrade(canvas, rng)


def render_cafe_card(rng: Generator, text: str) -> Image.Image:
    canvas = bundled_assets.load_photo("coffee").resize(CANVAS_SIZE)
    ImageDraw.Draw(canvas).polygon([(40, 560), (620, 520), (640, 780), (60, 820)], CREAM)
    style = TextStyle(load_font("ComicNeue-Bold", 80), CHARCOAL)
    _draw_fitted_text(canvas, rng, text, style, (90, 560, 590, 780), slope=-0.07)
    return _downsample_and_degrade(canvas, rng)


def render_cluttered_signs(rng: Generator, text: str) -> Image.Image:
    """Return an image like those that the detector was trained on, with `text` below it."""
    assets = bundled_assets.load_assets()
    signs, _ = training_images.generate_sign_image(
        assets, rng, (640, 340), [26, 20, 16, 13, 11], keep_inside=True
    )
    canvas = assets.sample_background(rng, CANVAS_SIZE, zoom=SUPERSAMPLING)
    canvas.paste(signs.resize((SUPERSAMPLING * signs.width, SUPERSAMPLING * signs.height)))
    style = TextStyle(load_font("Karla-ExtraBold", 80), OFF_WHITE, outline_colour=CHARCOAL)
    _draw_fitted_text(canvas, rng, text, style, (300, 690, 980, 820))
    return canvas.reduce(SUPERSAMPLING)


def render_plaque(rng: Generator, text: str) -> Image.Image:
    """Return `text` on one line, in an image that is just wide enough for it."""
    cap_height = 90
    margin = 20
    font = load_font("RobotoSlab-Bold", cap_height)
    style = TextStyle(font, CREAM, tracking=-0.03, slant=0.04, shadow=Shadow(0.03, 0.04, CHARCOAL))
    layout = typeset_text(_validate_text(text), style, rng)
    canvas = Image.new("RGB", (int(cap_height * layout.width) + 2 * margin, 144), (120, 44, 48))
    draw_text(canvas, layout, margin, 62, cap_height, 0, rng)
    return _downsample_and_degrade(canvas, rng)


RENDERERS: dict[str, Callable[[Generator, str], Image.Image]] = {  # by data set id
    "shop": render_shop_front,
    "road": render_road_sign,
    "cafe": render_cafe_card,
    "jumble": render_cluttered_signs,
    "plaque": render_plaque,
}


def _validate_text(text: str) -> str:
    """Return `text` with single spaces. Raise InputError if it is too long or not printable Latin-1."""
    text = " ".join(text.split())
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(msg("The text is over the limit of {limit} characters.", limit=MAX_TEXT_LENGTH))
    for character in text:
        if not (character.isprintable() and ord(character) < 256):
            message = msg("“{letter}” cannot be painted. Use Latin letters and digits.", letter=character)
            raise InputError(message)
    return text


def _draw_fitted_text(
    canvas: Image.Image, rng: Generator, text: str, style: TextStyle, box: Box, slope: float = 0.0
) -> None:
    """Draw `text` centred in `box`, with the line breaks that allow the largest cap height."""
    text = _validate_text(text)
    if not text:
        return
    left, top, right, bottom = box

    def fit_cap_height(lines: list[str]) -> float:
        max_width = max(typeset_text(line, style, rng).width for line in lines)
        return min((right - left) / max_width, (bottom - top) / (LINE_SPACING * len(lines)), MAX_CAP_HEIGHT)

    wrap_widths = {len(text) // line_count + slack for line_count in (1, 2, 3, 4) for slack in (1, 3)}
    candidates = (textwrap.wrap(text, width, break_long_words=False) for width in sorted(wrap_widths))
    lines = max(candidates, key=fit_cap_height)
    cap_height = fit_cap_height(lines)
    for index, line in enumerate(lines):
        layout = typeset_text(line, style, rng)
        half_width = layout.width * cap_height / 2
        x = (left + right) / 2 - half_width
        centre_y = (top + bottom) / 2 + LINE_SPACING * cap_height * (index - (len(lines) - 1) / 2)
        draw_text(canvas, layout, x, centre_y - slope * half_width, cap_height, slope, rng)


def _downsample_and_degrade(canvas: Image.Image, rng: Generator) -> Image.Image:
    """Reduce `canvas` by SUPERSAMPLING, and add slight shading, blur and noise."""
    image = canvas.reduce(SUPERSAMPLING)
    shade_mask = generate_smooth_noise(rng, image.size, 260, 200).point(lambda value: value / 6)
    image.paste(BLACK, mask=shade_mask)
    return degradation.add_noise(degradation.apply_blur(image, 0.5), rng, 3)
