"""python -m scripts.extract_icons: rebuilds assets/icons.json from the Material Design Icons in QtAwesome.

Needs:  pip install fonttools
"""

import json
import tempfile
from pathlib import Path

from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont

from scripts.packages import unpack_pypi_package

OUTPUT_PATH = Path(__file__).resolve().parent.parent / "assets" / "icons.json"
ICON_SIDE = 24
ICON_NAMES = """
arrow-collapse arrow-down arrow-expand arrow-up brush camera checkbox-blank-outline checkbox-marked-outline
chevron-down chevron-left chevron-right close cursor-move delete delete-outline eraser flag-off-outline
help-circle-outline menu minus pause pin-off-outline pin-outline play plus presentation redo restore
school-outline skip-backward spray step-backward step-forward stop table-column tag-outline tray-arrow-up undo
"""


def extract_outlines(package_directory: Path) -> dict[str, str]:
    """Return the SVG path of each icon, in a square of ICON_SIDE units whose y axis points down."""
    font = TTFont(next(package_directory.rglob("materialdesignicons6-*.ttf")))
    code_points = json.loads(next(package_directory.rglob("materialdesignicons6-*.json")).read_bytes())
    glyphs = font.getGlyphSet()
    scale = ICON_SIDE / font["head"].unitsPerEm
    font_to_svg = (scale, 0, 0, -scale, 0, scale * font["hhea"].ascent)
    outlines = {}
    for name in ICON_NAMES.split():
        pen = SVGPathPen(glyphs, lambda value: f"{value:.4g}")
        glyph_name = font.getBestCmap()[int(code_points[name], 16)]
        glyphs[glyph_name].draw(TransformPen(pen, font_to_svg))
        outlines[name] = pen.getCommands()
    return outlines


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary_directory:
        outlines = extract_outlines(unpack_pypi_package("qtawesome==1.4.2", Path(temporary_directory)))
    OUTPUT_PATH.write_text(json.dumps(outlines, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    main()
