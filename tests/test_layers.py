"""The rules of the layout that docs/architecture.md describes."""

import ast
import re
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "main __init__",
    "cli",
    "api ui team evaluation",
    "threads",
    "graph",
    "nodes store check",
    "analyst approval",
    "runtime",
    "tables",
    "report review",
    "tools",
    "answer",
    "models forms",
    "corpus",
    "text",
    "settings",
    "state",
    "errors defaults",
]
LEVELS = {entry: level for level, row in enumerate(LAYERS) for entry in row.split()}
NOT_SOURCE = ("benchmarks", "docs", "examples", "tests")
PACKAGES = [file.parent for file in ROOT.glob("*/__init__.py") if file.parent.name not in NOT_SOURCE]
SOURCES = {
    file.relative_to(ROOT).with_suffix("").as_posix(): file.read_text(encoding="utf-8")
    for file in [*ROOT.glob("*.py"), *(file for package in PACKAGES for file in package.rglob("*.py"))]
}


def imports_of(module):
    """Every name that it imports, in full, even inside a function."""
    package = ".".join(["chapterverse", *module.split("/")[:-1]])
    for node in ast.walk(ast.parse(SOURCES[module])):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def entries_used_by(module):
    return {name.split(".")[1] for name in imports_of(module) if name.startswith("chapterverse.")}


def modules_with(pattern):
    return sorted(module for module, source in SOURCES.items() if re.search(pattern, source))


def test_a_layer_imports_only_those_below_it():
    upward = [
        (module, used)
        for module in SOURCES
        for own in [module.split("/")[0]]
        for used in entries_used_by(module) - {own}
        if LEVELS[used] <= LEVELS[own]
    ]
    assert upward == []


def test_no_node_imports_another():
    nodes = [module for module in SOURCES if module.startswith("nodes/")]
    assert len(nodes) > 10
    assert [module for module in nodes if "nodes" in entries_used_by(module)] == []


def test_the_graph_folder_stays_small():
    assert 0 < sum(text.count("\n") for module, text in SOURCES.items() if module.startswith("graph/")) <= 600


def test_private_langgraph_names_stand_in_one_file():
    assert modules_with(r"langgraph[\w.]*\._|from langgraph\S* import .*\b_\w|__pregel") == [
        "runtime/private"
    ]


def test_only_the_analyst_knows_about_quote_mode():
    assert modules_with(r"""(if|not|and|or) state\["model"\]|state\["model"\] (is|==|!=)""") == []


def test_only_the_corpus_tells_documents_by_their_extension():
    assert [module for module in modules_with(r"""["']\.?(pdf|docx)["']""") if "corpus/" not in module] == []


def test_no_error_below_the_command_line_names_a_command():
    naming = {
        module
        for module, source in SOURCES.items()
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Raise) and re.search(r"chapterverse [a-z]", ast.unparse(node))
    }
    assert {module for module in naming if not module.startswith("cli/")} == set()
