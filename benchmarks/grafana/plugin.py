"""Reads the provisioned queries, and expands them as Grafana and the plugin's release 4.20 do."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from streams.core.grid import Span

FOLDER = Path(__file__).parents[2] / "deploy" / "grafana"

# What Grafana rounds a panel's interval to, in seconds. It is never under a minute here.
_INTERVALS = (60, 120, 300, 600, 900, 1200, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400)
_POINTS = 200
_COMMENT = re.compile(r"""('[^']*'|"[^"]*")|--[^\n]*|/\*.*?\*/""", re.DOTALL)


@dataclass(frozen=True)
class Query:
    name: str  # such as "Emotion/Volume"
    kind: str  # a panel's type, "annotation", "variable" or "alert"
    sql: str
    defaults: Mapping[str, str]  # of the variables that it can see
    owner: dict[str, Any]  # the panel, annotation, variable or rule

    def expanded(self, span: Span, /, **chosen: str) -> str:
        """Knows only what ours use, and raises `KeyError` on anything else."""
        values = {name: chosen.get(name, value) for name, value in self.defaults.items()}
        sql = re.sub(r"\$\{(\w+):percentencode\}", lambda m: quote(values[m[1]], ""), self.sql)
        since, until = (f"toDateTime({end})" for end in span)
        interval = min(_INTERVALS, key=lambda one: abs(one - (span[1] - span[0]) / _POINTS))
        macros = {
            "$__fromTime": since,
            "$__toTime": until,
            "$__interval_s": str(interval),
            "$__timeFilter": f"{{0}} >= {since} AND {{0}} <= {until}",
            "$__timeInterval": f"toStartOfInterval(toDateTime({{0}}), INTERVAL {interval} second)",
        }
        sql = _COMMENT.sub(lambda m: m[1] or "", sql)
        return re.sub(r"(\$\w*)(?:\((\w+)\))?", lambda m: macros[m[1]].format(m[2]), sql)


def dashboards() -> list[Any]:
    return [json.loads(path.read_bytes()) for path in sorted(FOLDER.glob("dashboards/*.json"))]


def provisioned(kind: str) -> Any:
    (path,) = FOLDER.glob(f"provisioning/{kind}/*.yaml")
    return yaml.safe_load(path.read_bytes())


def queries() -> dict[str, Query]:
    found = [query for dashboard in dashboards() for query in _of_dashboard(dashboard)]
    found += (
        Query(f"Alerts/{rule['title']}", "alert", rule["data"][0]["model"]["rawSql"], {}, rule)
        for group in provisioned("alerting")["groups"]
        for rule in group["rules"]
    )
    by_name = {query.name: query for query in found}
    assert len(by_name) == len(found), "two queries have one name"
    return by_name


def _of_dashboard(dashboard: dict[str, Any]) -> Iterator[Query]:
    title, variables = dashboard["title"], dashboard["templating"]["list"]
    defaults = {variable["name"]: variable["current"]["value"] for variable in variables}
    for panel in dashboard["panels"]:
        (target,) = panel["targets"]
        yield Query(f"{title}/{panel['title']}", panel["type"], target["rawSql"], defaults, panel)
    for mark in dashboard["annotations"]["list"]:
        sql = mark["target"]["rawSql"]
        yield Query(f"{title}/{mark['name']}, marked", "annotation", sql, defaults, mark)
    for one in variables:
        if one["type"] == "query":
            yield Query(f"{title}/{one['label']}", "variable", one["query"], {}, one)
