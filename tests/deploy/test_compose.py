"""What can be known of the stack without a Docker engine."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from importlib import import_module
from xml.etree import ElementTree

import pytest
import yaml
from prometheus_client import REGISTRY

from streams.store.clickhouse import ClickHouse
from tests.deploy.checkout import ROOT, VARIABLE

SECRET = re.compile("PASSWORD|TOKEN")
COMPOSE = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())


@pytest.fixture
def compose_config(checkout):
    """Asks whichever Compose is installed. Reading the file needs no engine."""
    for program in (["docker-compose"], ["docker", "compose"]):
        asking = [*program, "version"]
        if shutil.which(program[0]) and not subprocess.run(asking, capture_output=True).returncode:
            break
    else:
        pytest.skip("install Docker Compose")
    command = [*program, "--profile", "commands", "config", "--format", "json"]
    env = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    return lambda: subprocess.run(
        command, cwd=checkout.folder, env=env, capture_output=True, text=True
    )


def test_compose_accepts_the_file_and_reads_it_as_these_tests_do(checkout, compose_config):
    done = compose_config()
    assert (done.returncode, done.stderr) == (0, "")

    def essentials(services):
        return {
            name: (one.get("command"), one["environment"], one.get("healthcheck", {}).get("test"))
            for name, one in services.items()
        }

    assert essentials(json.loads(done.stdout)["services"]) == essentials(checkout.services)


def test_compose_refuses_to_start_before_the_setup(checkout, compose_config):
    (checkout.folder / ".env").unlink()
    done = compose_config()
    assert done.returncode
    assert "run ./setup.sh" in done.stderr


def test_setup_makes_private_passwords_once(checkout):
    variables = checkout.variables
    secrets = {value for name, value in variables.items() if SECRET.search(name)}
    assert [len(secret) for secret in secrets] == [48] * 5
    assert (checkout.folder / ".env").stat().st_mode & 0o077 == 0
    project = checkout.folder / "project"
    assert variables["PROJECT_OWNER"] == f"{project.stat().st_uid}:{project.stat().st_gid}"
    assert project.stat().st_uid != 0

    (project / "moodtide.toml").write_text("# mine")
    checkout.set_up()
    assert checkout.variables == variables
    assert (project / "moodtide.toml").read_text() == "# mine"


def test_no_password_has_a_default():
    secrets = [
        value
        for service in COMPOSE["services"].values()
        for name, value in service["environment"].items()
        if SECRET.search(name)
    ]
    lent = r"\$\{\w+:-(\$\{.*\})\}"  # from another variable, which is then required
    assert {VARIABLE.fullmatch(re.sub(lent, r"\1", value))["kind"] for value in secrets} == {"?"}


def test_an_env_from_before_kafka_had_a_password_still_gives_it_one(checkout):
    env = checkout.folder / ".env"
    env.write_text(re.sub("KAFKA_PASSWORD=.*\n", "", env.read_text()))
    broker, role = (checkout.services[name]["environment"] for name in ("kafka", "worker"))
    password = role["MOODTIDE_KAFKA_PASSWORD"]
    assert len(password) == 48
    assert f'"{password}"' in broker["KAFKA_LISTENER_NAME_CLIENT_PLAIN_SASL_JAAS_CONFIG"]


def test_only_the_two_pages_are_published_and_only_on_loopback(checkout):
    published = {name: one["ports"] for name, one in checkout.services.items() if "ports" in one}
    assert published == {"web": ["127.0.0.1:8340:8340"], "grafana": ["127.0.0.1:3000:3000"]}


def test_every_lasting_service_is_checked_and_restarted():
    for name, service in COMPOSE["services"].items():
        is_lasting = name not in ("migrate", "moodtide")
        assert ("healthcheck" in service, "restart" in service) == (is_lasting, is_lasting), name


def test_the_server_is_the_release_that_the_sql_is_tested_on(running_clickhouse):
    tested = ClickHouse(running_clickhouse).database("system").value("SELECT version()")
    release = ".".join(tested.split(".")[:2])
    assert COMPOSE["services"]["clickhouse"]["image"] == f"clickhouse/clickhouse-server:{release}"


def test_the_provisioning_is_mounted_whole():
    services, deploy = COMPOSE["services"], ROOT / "deploy"
    volumes = [*services["clickhouse"]["volumes"], *services["grafana"]["volumes"]]
    mounted = {deploy / volume.split(":")[0] for volume in volumes if volume.startswith("./")}
    folders = deploy / "grafana/provisioning", deploy / "grafana/dashboards"
    assert mounted == {*deploy.glob("clickhouse/*/*.xml"), *folders}
    assert ElementTree.fromstring(COMPOSE["configs"]["clickhouse"]["content"]).tag == "clickhouse"


def test_the_image_is_given_the_package_and_no_project():
    rules = (ROOT / ".dockerignore").read_text().splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    files = project["project"]["readme"], "LICENSE", "pyproject.toml", "constraints.txt"
    assert "*" in rules
    let_in = {rule.removeprefix("!") for rule in rules if rule.startswith("!")}
    assert let_in == {*packages, *files, "deploy/healthz.py"}


def test_the_manual_names_every_metric():
    manual = (ROOT / "docs/operations.md").read_text()
    for role in ("scheduler", "crawler", "worker", "alert"):
        import_module(f"moodtide.cli.commands.{role}")
    import_module("streams.agents.enrich")
    names = [one.name for one in REGISTRY.collect() if one.name.startswith("moodtide_")]
    assert "moodtide_documents" in names
    assert [name for name in names if f"`{name}" not in manual] == []
