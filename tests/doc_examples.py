"""The fenced blocks of a page. As a script, it runs those that come as JSON on standard input, in the current folder.

A block opened with `sh run` or `python run` is run, and a `text output` block after it holds lines that it prints.
"""

import json
import re
import subprocess
import sys
import textwrap
from typing import NamedTuple

END_OF_BLOCK = "\0end of block\0"
_FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```", re.MULTILINE | re.DOTALL)
# Each shell block is a process of its own, and inherits what the ones before it exported.
_SHELL = "[ ! -f .exported ] || . ./.exported\ntrap \"export -p > '$PWD/.exported'\" EXIT\n"


class Block(NamedTuple):
    line: int
    kind: str
    code: str


def blocks(page):
    found = _FENCE.finditer(page)
    return [Block(page.count("\n", 0, at.start()) + 1, at[2].strip(), textwrap.dedent(at[3])) for at in found]


def missing_lines(expected, printed):
    """Spacing is ignored, and `...` stands for anything."""

    def pattern(line):
        return ".*".join(re.escape("".join(part.split())) for part in line.split("..."))

    lines = ["".join(line.split()) for line in printed.splitlines()]
    return [line for line in expected.splitlines() if not any(re.search(pattern(line), each) for each in lines)]


def run(examples):
    variables = {"__name__": "__main__"}
    for line, kind, code in examples:
        if kind == "python run":
            exec(compile("\n" * line + code, "the page", "exec"), variables)
        else:
            subprocess.run(["bash", "-e", "-o", "pipefail", "-c", _SHELL + code], stdin=subprocess.DEVNULL, check=True)
        print(END_OF_BLOCK, flush=True)


if __name__ == "__main__":
    run(json.load(sys.stdin))
