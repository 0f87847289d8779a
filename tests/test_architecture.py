import ast
import subprocess
import sys

import pytest
from support import EXAMPLES, ROOT

LAYERS = [
    {"nn", "web"},
    {"backends", "formats"},
    {"summarize", "training"},
    {"mining"},
    {"evaluation"},
    {"distributed"},
    {"cli"},
]
MODULES = sorted((ROOT / "qa_ray").glob("*/**/*.py"))


def height(name):
    return next((number for number, layer in enumerate(LAYERS, 1) if name in layer), 0)


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)


def test_imports_run_one_way_and_ray_stays_in_its_package():
    for path in MODULES:
        package = path.relative_to(ROOT / "qa_ray").parts[0]
        for top, *rest in imports(path):
            assert top != "ray" or package == "distributed", path
            assert top != "qa_ray" or rest[0] == package or height(rest[0]) < height(package), path


@pytest.mark.usefixtures("pipeline")
def test_once_prepared_summarizing_needs_no_torch_ray_or_network():
    program = f"""
import sys
def no_network(event, _):
    assert not event.startswith(("socket.", "subprocess.")), event
sys.addaudithook(no_network)
from qa_ray import Pipeline
assert Pipeline.load().summarize(open({str(EXAMPLES / "ferry.txt")!r}, encoding="utf-8").read()).pairs
print(sorted({{"torch", "ray", "transformers", "huggingface_hub"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
