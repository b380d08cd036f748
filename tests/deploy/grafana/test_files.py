"""The provisioned files, read as Grafana and ClickHouse would read them."""

import json
import re
from importlib.resources import files
from itertools import combinations
from xml.etree import ElementTree

import pytest
from jsonschema import Draft7Validator

from benchmarks.grafana.plugin import FOLDER, dashboards, provisioned, queries
from deploy.grafana.source.__main__ import files as generated

each_dashboard = pytest.mark.parametrize("dashboard", dashboards(), ids=lambda one: one["title"])


def mend(definitions):
    """The schemas are generated, and in three places refuse what Grafana itself saves."""
    if "MatcherConfig" in definitions:
        # "Any value" became "an object". The values of overrides are checked one by one.
        definitions["MatcherConfig"]["properties"]["options"] = {"type": "string"}
        definitions["DynamicConfigValue"]["properties"]["value"] = {}
        # A field's link has only some of the keys of a dashboard's.
        link = definitions["DashboardLink"] | {"required": ["title", "url"]}
        definitions["FieldConfig"]["properties"]["links"]["items"] = link
    if cells := definitions.get("TableCellOptions"):
        cells["anyOf"] = cells.pop("oneOf")  # every kind of cell allows every `type`


@pytest.fixture(scope="module")
def validate(data):
    """Against the schemas of grafana-foundation-sdk, which lie beside the data."""
    folder = data.parent / "reference" / "grafana-schemas"
    if not folder.is_dir():
        pytest.skip(f"{folder} is missing")

    def check(value, file, definition):
        schema = json.loads((folder / f"{file}.jsonschema.json").read_bytes())
        mend(schema["definitions"])
        Draft7Validator(schema | {"$ref": f"#/definitions/{definition}"}).validate(value)

    return check


def test_the_json_is_what_its_source_makes():
    stored = {path.name: path.read_text("utf-8") for path in FOLDER.glob("dashboards/*")}
    assert stored == generated(), "run python -m deploy.grafana.source"


@each_dashboard
def test_a_dashboard_fits_grafanas_schemas(dashboard, validate):
    validate(dashboard, "dashboard", "Dashboard")
    for panel in dashboard["panels"]:
        validate(panel["options"], panel["type"], "Options")
        defaults = panel["fieldConfig"]["defaults"]
        for override in [{"properties": []}, *panel["fieldConfig"]["overrides"]]:
            given = {one["id"]: one["value"] for one in override["properties"]}
            own = {k.removeprefix("custom."): given.pop(k) for k in list(given) if "." in k}
            validate(defaults | given, "dashboard", "FieldConfig")
            if panel["type"] != "stat":
                validate(defaults["custom"] | own, panel["type"], "FieldConfig")


def test_the_alert_rules_fit_grafanas_schemas(validate):
    (group,) = provisioned("alerting")["groups"]
    for rule in group["rules"]:
        # A file's group gives what the API wants in each rule.
        place = {"orgID": group["orgId"], "folderUID": group["folder"], "ruleGroup": group["name"]}
        validate(rule | place, "alerting", "Rule")
        _, reduction, threshold = (step["model"] for step in rule["data"])
        validate(reduction, "expr", "TypeReduce")
        validate(threshold, "expr", "TypeThreshold")
        assert (reduction["expression"], threshold["expression"], rule["condition"]) == tuple("ABC")


@each_dashboard
def test_panels_have_their_own_ids_and_places(dashboard):
    for one, other in combinations(dashboard["panels"], 2):
        a, b = one["gridPos"], other["gridPos"]
        assert one["id"] != other["id"]
        assert not all(a[p] < b[p] + b[s] and b[p] < a[p] + a[s] for p, s in ("xw", "yh"))


def test_every_query_goes_to_the_provisioned_source():
    (source,) = provisioned("datasources")["datasources"]
    for query in queries().values():
        if query.kind == "alert":
            assert query.owner["data"][0]["datasourceUid"] == source["uid"]
        else:
            assert query.owner["datasource"] == {"type": source["type"], "uid": source["uid"]}


def test_grafanas_user_may_read_just_what_the_queries_name():
    user = ElementTree.parse(FOLDER.parent / "clickhouse/users.d/grafana.xml").find("users/grafana")
    granted = {one.text.removeprefix("GRANT SELECT ON moodtide.") for one in user.find("grants")}
    named = {name for q in queries().values() for name in re.findall(r"FROM (\w+)", q.sql)}
    assert granted == named | {"series_during"}  # which copies of an earlier rule read
    # Any other view would read the generation's database with the rights of this user.
    script = (files("schemas") / "dashboard_views.sql").read_text("utf-8")
    defined = set(re.findall(r"\.(\w+) SQL SECURITY DEFINER", script))
    assert granted - defined == {"source_health", "node_health", "lag_reports"}


def test_functions_are_passed_as_lambdas():
    """The embedded engine takes a bare name too, but ClickHouse 26.3 does not."""
    script = (files("schemas") / "dashboard_views.sql").read_text("utf-8")
    for sql in (script, *(query.sql for query in queries().values())):
        assert not re.findall(r"array(?:Map|Filter|Exists|All|Count|Sort)\(\s*\w+,", sql)
