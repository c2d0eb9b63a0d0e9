"""Bring the Japanese catalogue up to date with the source, compile it, and list what is untranslated.

Run it after changing any msg() or tr(), and again after filling in mlgui.po.
"""

from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

ROOT = Path(__file__).resolve().parent.parent
PO_PATH = ROOT / "assets" / "translations" / "ja" / "LC_MESSAGES" / "mlgui.po"
MO_PATH = PO_PATH.with_suffix(".mo")
HEADER_COMMENT = """\
# The Japanese text of mlgui. It is model-written; no native speaker has reviewed it.
# After editing, run scripts/update_translations.py."""
CATALOGUE_DATE = datetime(2027, 1, 4, tzinfo=UTC)  # fixed, so that the same text always gives the same bytes


def extract_templates() -> list[str]:
    """Return every message in the source, once, in the order of the files."""
    messages = extract_from_dir(ROOT / "mlgui", keywords={"msg": None, "tr": None})
    return list(dict.fromkeys(str(template) for _, _, template, *_ in messages))


def read_translations() -> dict[str, str]:
    """Return the translation of each template in mlgui.po, except for fuzzy entries."""
    with PO_PATH.open("rb") as file:
        entries = read_po(file, abort_invalid=True)
    return {str(entry.id): str(entry.string) for entry in entries if entry.id and not entry.fuzzy}


def build_catalogue(texts: dict[str, str]) -> Catalog:
    catalogue = Catalog(
        locale="ja",
        header_comment=HEADER_COMMENT,
        project="mlgui",
        version="1",
        msgid_bugs_address="none",
        last_translator="model-written",
        language_team="none",
        creation_date=CATALOGUE_DATE,
        revision_date=CATALOGUE_DATE,
        fuzzy=False,
    )
    for template in sorted(texts):
        # Babel would take "5% of" for a printf format.
        catalogue.add(template, texts[template]).flags.clear()
    return catalogue


def compile_catalogue(texts: dict[str, str]) -> bytes:
    file = BytesIO()
    write_mo(file, build_catalogue(texts))
    return file.getvalue()


def update_catalogue(known_translations: dict[str, str]) -> list[str]:
    """Write both files, and return the messages that have no translation."""
    texts = {template: known_translations.get(template, "") for template in extract_templates()}
    with PO_PATH.open("wb") as file:
        write_po(file, build_catalogue(texts), width=0)
    MO_PATH.write_bytes(compile_catalogue(texts))
    return [template for template, text in texts.items() if not text]


if __name__ == "__main__":
    untranslated = update_catalogue(read_translations())
    print(*untranslated, f"{len(untranslated)} untranslated", sep="\n")
