"""The import rules that import-linter's contracts cannot state."""

import graphlib
import subprocess
import sys

import grimp
import pytest

LOAD_SCENES = """
import sys
from mlgui.topics import TOPICS
for topic in TOPICS:
    topic.scenes, topic.guide
print(sorted({"PySide6", "pyqtgraph"} & sys.modules.keys()))
"""


def test_modules_have_no_import_cycle_even_under_type_checking_or_in_functions():
    graph = grimp.build_graph("mlgui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(graph.modules)


@pytest.mark.slow
def test_loading_every_scene_imports_no_qt():
    assert subprocess.check_output([sys.executable, "-c", LOAD_SCENES], text=True).strip() == "[]"
