"""Finds in the source every English text that can reach the page."""

import ast
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[3]
PACKAGES = ("moodtide", "producers", "schemas", "streams")

# What these say goes only to a terminal or another program, or is worded in both languages there.
# A module that is not named here counts as one that can reach the page.
ELSEWHERE = (
    "moodtide/actions/auditing/sheets.py",
    "moodtide/actions/backup/",
    "moodtide/actions/erasing/",
    "moodtide/actions/parsing.py",
    "moodtide/actions/upload_folders.py",
    "moodtide/alerts/phrases.py",
    "moodtide/api/",
    "moodtide/cli/",
    "moodtide/demo/grammar.py",
    "moodtide/demo/site.py",
    "moodtide/demo/weibo.py",
    "moodtide/export/",
    "moodtide/mcp/",
    "moodtide/runtime/local/edits.py",
    "moodtide/runtime/local/front.py",
    "moodtide/runtime/local/protocol.py",
    "moodtide/runtime/probes.py",
    "moodtide/runtime/worker.py",
    "moodtide/training/",
    "moodtide/web/inbox.py",
    "moodtide/web/openapi.py",
    "moodtide/web/serving.py",
    "producers/feeding/batches.py",
    "producers/importing/folders.py",
    "producers/importing/live_lines.py",
    "producers/sources/platforms/",
    "streams/agents/",
    "streams/emotion/training/",
    "streams/emotion/evidence/",
    "streams/emotion/series/",
    "streams/events/",
    "streams/store/sweeping.py",
    "streams/text/tibetan/",
)
# The arguments of these are no messages to the page.
_OTHER_CALLS = re.compile(
    r"log\..*|re\..*|say|_say_.*|.*\._say|(msgspec\.)?Meta|Counter|Gauge|Histogram"
    r"|.*\.(css|css_first|split|startswith|endswith|partition|removeprefix|removesuffix)"
    r"|(Assertion|Attribute|NotImplemented|Runtime|Type)Error"
)
_PROSE = re.compile(r"[A-Za-z']{2}[,:]? [a-z{]|\} [a-z]{2}")
# SQL, markup, a file's contents, or a list of column names.
_CODE = re.compile(
    r"\b(SELECT|FROM|WHERE|AND|OR|AS|IN|BY|INTO|TABLE|DROP|SETTINGS|SET|USE|JOIN|CREATE|PRAGMA"
    r"|UPDATE|DELETE|SYSTEM|LIMIT|DESC|BEGIN|NOT)\b|\w\w\((?!s\))|^(<\w|#|\.\w)|\n.*\n"
    r"|\w_\w+,? \w+_\w|^[^A-Z:;,]*[一-鿿]",
    re.DOTALL,
)


class Said(NamedTuple):
    text: str  # with `{}` for each value
    place: str
    is_whole: bool  # raised, yielded or passed on as it is, and so no fragment of another


@cache
def strings() -> list[Said]:
    paths = sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))
    return [
        said
        for path in paths
        for said in _strings(ast.parse(path.read_bytes()), path.relative_to(ROOT).as_posix())
    ]


def messages() -> list[Said]:
    return [
        said
        for said in strings()
        if not said.place.startswith(ELSEWHERE)
        and is_prose(said.text)
        and not _CODE.search(said.text)
    ]


def is_prose(text: str) -> bool:
    return bool(_PROSE.search(text))


def _is_whole(parent):
    is_noun = isinstance(parent, ast.Call) and ast.unparse(parent.func) == "counted"
    return isinstance(parent, ast.Call | ast.Yield) and not is_noun


def _strings(node, path, parent=None):
    match node:
        case ast.Expr(ast.Constant()) | ast.Compare() | ast.Assert():
            return
        case ast.Call(function) if _OTHER_CALLS.fullmatch(ast.unparse(function)):
            return
        case ast.Constant(str(text)):
            yield Said(re.sub(r"\{\w+\}", "{}", text), f"{path}:{node.lineno}", _is_whole(parent))
        case ast.JoinedStr(parts):
            text = "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in parts)
            yield Said(text, f"{path}:{node.lineno}", _is_whole(parent))
            for part in parts:
                if isinstance(part, ast.FormattedValue):
                    yield from _strings(part.value, path)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _strings(child, path, node)
