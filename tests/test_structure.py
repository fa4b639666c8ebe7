"""What keeps the source readable, and its guide true."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import perceptron_gui
from perceptron_gui.learning.rules import passive_aggressive


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name.lstrip("_")
        for file in Path(perceptron_gui.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.ClassDef)
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("perceptron_gui", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len([*TopologicalSorter(imports).static_order()]) == len(graph.modules)


def test_few_files_name_a_kind_of_model():
    root = Path(perceptron_gui.__file__).parent
    files = {
        file.relative_to(root).as_posix()
        for file in root.rglob("*.py")
        if file.parent.name != "rules" and "ModelKind." in file.read_text("utf-8")
    }
    assert len(files) <= 6, files


def test_the_guide_to_adding_a_rule_shows_the_rule_as_it_is():
    source = Path(passive_aggressive.__file__).read_text("utf-8")
    assert source in (Path(__file__).parents[1] / "docs/add-a-rule.md").read_text("utf-8")
