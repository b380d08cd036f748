"""The public queries. A module here holds one query, which has the module's name.

The module's docstring is the query's help. Adding the module is enough: it becomes a command, a
method of `moodtide.Project`, a path of the JSON API with its OpenAPI schema, and an MCP tool.
"""

import ast
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from moodtide.queries.registry import Query


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def find(name: str) -> "Query[Any, Any]":
    query: Query[Any, Any] = getattr(import_module(f"{__name__}.{name}"), name)
    return query


def summary(name: str) -> str:
    """Reads the docstring without an import, which would slow `moodtide --help` by a second."""
    source = Path(__file__).with_name(f"{name}.py").read_text("utf-8")
    return (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]
