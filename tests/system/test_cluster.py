"""The parts of the cluster's fault test. `make test-cluster` runs the test itself."""

import sys

import pytest

from benchmarks.faults.cluster import sandbox
from benchmarks.faults.cluster.network import Network

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="namespaces are Linux's")

_CUTTING = """
import socket, subprocess, sys
from benchmarks.faults.cluster.network import HUB, Network

network = Network(["one", "two"])
server = socket.create_server((network.addresses[HUB], 0))
call = f"import socket; socket.create_connection({server.getsockname()}, 1)"

def reaching():
    def reaches(host):
        command = [*network.launcher(host), sys.executable, "-S", "-c", call]
        return subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 0
    return list(filter(reaches, ["one", "two"]))

assert reaching() == ["one", "two"]
with network.cut(["one"], [HUB]):
    with network.cut([HUB], ["one", "two"]):
        assert reaching() == []
    assert reaching() == ["two"]
assert reaching() == ["one", "two"]
routes = subprocess.check_output(["ip", "route"], text=True).splitlines()
assert [route.split()[0] for route in routes] == ["10.77.0.0/24"]
sys.exit(7)
"""


def test_no_host_is_made_on_the_machines_own_network():
    with pytest.raises(sandbox.SandboxError, match="only inside"):
        Network(["one"])


def test_a_missing_tool_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(sandbox.SandboxError, match="Install the package"):
        sandbox.check_possible()


@pytest.mark.long
def test_a_link_is_cut_until_its_last_fault_ends():
    try:
        sandbox.check_possible()
    except sandbox.SandboxError as error:
        pytest.skip(str(error))
    assert sandbox.run_inside([sys.executable, "-c", _CUTTING]) == 7
