import inspect
import re

import pytest

from mlgui.contract import capabilities
from mlgui.contract.finding import FindingCode
from mlgui.contract.scene import Scene
from scripts.write_reference import DOCS, PAGES
from tests.support.example_topic import moving_average


@pytest.mark.parametrize("name", PAGES)
def test_generated_pages_are_current(name):
    assert (DOCS / name).read_text("utf-8") == PAGES[name](), "run scripts/write_reference.py"


def test_every_finding_code_is_documented():
    text = (DOCS / "doctor.md").read_text("utf-8") + (DOCS / "topics" / "debug.md").read_text("utf-8")
    table_codes = re.findall(
        r"^\| `([a-z-]+)`(?:, `([a-z-]+)`)? \| \D", text.split("## How often")[0], re.MULTILINE
    )
    assert {code for codes in table_codes for code in codes if code} <= set(FindingCode)
    assert [code for code in FindingCode if f"`{code}`" not in text] == []


def test_relative_links_lead_to_existing_files():
    pages = [*DOCS.rglob("*.md"), *DOCS.parent.glob("*.md")]
    links = [
        (page, to) for page in pages for to in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert len(links) > 40
    assert [(page.name, to) for page, to in links if not (page.parent / to).exists()] == []


def test_architecture_page_quotes_the_example_topic_and_lists_every_hook():
    page = (DOCS / "architecture.md").read_text("utf-8")
    listings = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert listings
    assert [listing for listing in listings if listing not in inspect.getsource(moving_average)] == []
    hook_source = inspect.getsource(Scene).partition("# Hooks")[2].partition("# Derived")[0]
    hooks = re.findall(r"def (\w+)", hook_source + inspect.getsource(capabilities))
    assert len(hooks) > 10
    assert [hook for hook in hooks if f"`{hook}`" not in page] == []
