"""The manual against the product. tests/doc_examples.py says which blocks run."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from itertools import pairwise
from pathlib import Path

import pytest

import normaliser as package
from tests import doc_examples
from tests.doc_examples import END_OF_BLOCK, blocks, missing_lines
from tests.public_api import commands, flags_of
from tests.web_service import running_service

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RUN = ("sh run", "python run")
# This address in an example stands for a service that the test starts on a free port.
SERVICE = "http://127.0.0.1:8000"
_REACHES_OUT = re.compile(
    r"://|--pmc?id|--scheduler|index download|genepin serve|genepin kibana(?!.* (-o|--output) )"
    r"|(^|[;&|(] *)(pip|make|docker|git|ssh|wget|sbatch|dask)\b|\bpip install|\bINSTALL\b",
    re.MULTILINE,
)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def reaches_out(code):
    return bool(_REACHES_OUT.search(code.replace(f"{SERVICE}/", "/"))) or code.count("curl") > code.count(SERVICE)


def example_environment():
    kept = {name: value for name, value in os.environ.items() if not re.search("^GENEPIN_|(?i:_proxy$)", name)}
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return kept | {"PATH": path, "PYTHONPATH": str(ROOT / "tests" / "loopback_only"), "PYTHONUNBUFFERED": "1"}


def check_examples(text, folder):
    examples = [block for block in blocks(text) if block.kind in RUN]
    assert not [block for block in examples if reaches_out(block.code)], "these may reach beyond loopback"
    with ExitStack() as stack:
        if any(SERVICE in block.code for block in examples):
            url = str(stack.enter_context(running_service()).base_url).rstrip("/")
            examples = [block._replace(code=block.code.replace(SERVICE, url)) for block in examples]
        run = subprocess.run(
            [sys.executable, "-P", doc_examples.__file__],
            input=json.dumps(examples),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            cwd=folder,
            env=example_environment(),
        )
    outputs = run.stdout.split(END_OF_BLOCK)
    assert run.returncode == 0, f"the block at line {examples[len(outputs) - 1].line} failed:\n{outputs[-1]}"
    printed = {block.line: output for block, output in zip(examples, outputs, strict=False)}
    for before, block in pairwise(blocks(text)):
        if block.kind == "text output":
            assert before.line in printed, f"the output at line {block.line} follows no block that runs"
            assert not missing_lines(block.code, printed[before.line]), f"line {block.line}:\n{printed[before.line]}"


@pytest.mark.parametrize("page", [page for page in PAGES if " run\n" in read(page)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, normaliser):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    check_examples(read(page), tmp_path)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh run\ntrue\n```\n```sh run\nfalse | cat\n```", "line 4 failed"),
        ("```python run\nprint(1, 2)\n```\n```text output\n1 ... 3\n```", "line 4"),
        ("```sh run\necho index download\n```", "beyond loopback"),
        ("```sh run\necho curl\n```", "beyond loopback"),
        # Only the event is raised: nothing is looked up.
        ("```python run\nimport sys\nsys.audit('socket.getaddrinfo', 'genes.invalid')\n```", "may not reach"),
    ],
)
def test_a_wrong_example_is_noticed(tmp_path, text, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_examples(text, tmp_path)


@each_page
def test_every_command_that_is_shown_exists(page):
    known = {name: {*flags_of(command), "-h", "--help"} for name, command in commands().items()}
    code = "\n".join(block.code for block in blocks(read(page)) if block.kind.startswith(("sh", "bash")))
    for line in re.findall(r"(?:^|[|;&] |bin/|srun ) *(genepin .*)", code.replace("\\\n", " "), re.MULTILINE):
        words = shlex.split(re.split(r" (?:\||&&|;) ", line)[0], comments=True)
        name = max((name for name in known if words[: len(name.split())] == name.split()), key=len)
        assert name != "genepin" or words[1].startswith("-"), line
        assert {word.partition("=")[0] for word in words if re.match("--?[a-z]", word)} <= known[name], line


@each_page
def test_every_link_leads_somewhere(page):
    def anchors(target):
        headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", read(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert not broken


def test_the_readme_leads_to_every_page():
    assert not [page.name for page in PAGES[1:] if f"docs/{page.name}" not in read(PAGES[0])]


def test_every_command_and_flag_is_listed():
    sections = dict(re.findall(r"^## (genepin .*?)\n(.*?)(?=^## )", read(ROOT / "docs/commands.md"), re.M | re.S))
    listed = {
        name: set(re.findall(r"`(--?[a-z-]+)", "".join(re.findall(r"^\| `-.*? \|", section, re.MULTILINE))))
        for name, section in sections.items()
    }
    leaves = {name: command for name, command in commands().items() if not hasattr(command, "commands")}
    assert listed == {name: set(flags_of(command)) for name, command in leaves.items()}


def test_every_public_name_is_documented():
    assert not [name for name in package.__all__ if not re.search(rf"`{name}\b", read(ROOT / "docs/python.md"))]
