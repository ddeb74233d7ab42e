"""Holds the imports to the design in docs/architecture.md."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import vws_core

ROOT = Path(vws_core.__file__).parent
# A part may import the parts of its own row and of the rows above. Files at the top level count as the library.
LAYERS = [
    {"kernel"},
    {"library", "model", "text", "formats", "styles"},
    {"selection", "training", "integrations"},
    {"spark"},
    {"cli"},
]


def imports():
    """Each module with each name that it imports, both in full."""
    for path in ROOT.rglob("*.py"):
        parts = path.relative_to(ROOT.parent).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from ((".".join(parts), alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                source = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                yield from ((".".join(parts), f"{source}.{alias.name}") for alias in node.names)


IMPORTS = list(imports())
OWN_IMPORTS = [(module, name) for module, name in IMPORTS if name.startswith("vws_core.")]


def part_of(name):
    part = name.split(".")[1]
    return part if (ROOT / part / "__init__.py").exists() else "library"


def layer_of(name):
    return next(number for number, parts in enumerate(LAYERS) if part_of(name) in parts)


def test_the_kernel_is_entered_only_through_its_calls():
    entering = [(module, name) for module, name in OWN_IMPORTS if part_of(name) == "kernel" != part_of(module)]
    assert entering
    assert [(module, name) for module, name in entering if not {"calls", "warm_up"} & set(name.split("."))] == []


def test_imports_point_one_way():
    shared_with_the_kernel = ("vws_core.model.layout", "vws_core.model.features")
    backward = [
        (module, name)
        for module, name in OWN_IMPORTS
        if layer_of(name) > layer_of(module) and not name.startswith(shared_with_the_kernel)
    ]
    # The flags name the methods of selection, whose package imports nothing.
    assert [(module, name) for module, name in backward if module != "vws_core.flags"] == []


def test_each_heavy_library_has_one_importer():
    for library, owner in {"numba": "kernel", "llvmlite": "kernel", "pyspark": "spark", "sklearn": "training"}.items():
        assert {part_of(module) for module, name in IMPORTS if name.split(".")[0] == library} == {owner}
