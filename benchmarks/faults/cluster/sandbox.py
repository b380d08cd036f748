"""Runs this command again in namespaces of its own, whose network has no way out.

The command is the first process there. However it ends, the kernel then kills every other one and
removes every link and mount, so there is nothing to clean up.
"""

import os
import shutil
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from moodtide.runtime.local.tether import Tethered

_OUTER_NETWORK = "FAULTS_OUTER_NETWORK"
_PACKAGES = {"ip": "iproute2", "mount": "mount", "nsenter": "util-linux", "unshare": "util-linux"}
# `ip netns` keeps its names under /run.
_PRIVATE_RUN = "mount --no-mtab --types tmpfs tmpfs /run"
_REHEARSAL = "ip netns add host && ip link add name hub type bridge && ip link add type veth"


class SandboxError(Exception):
    pass


def is_inside() -> bool:
    outer = os.environ.get(_OUTER_NETWORK)
    return os.getpid() == 1 and outer is not None and outer != _network()


def check_possible() -> None:
    if sys.platform != "linux":
        raise SandboxError("The cluster test needs Linux, for its network namespaces.")
    for tool, package in _PACKAGES.items():
        if not shutil.which(tool, path=_environment()["PATH"]):
            raise SandboxError(f"The cluster test needs `{tool}`. Install the package {package}.")
    tried = subprocess.run(
        _unshared(_REHEARSAL), env=_environment(), capture_output=True, text=True, check=False
    )
    if tried.returncode:
        raise SandboxError(
            f"The cluster test cannot make its network ({tried.stderr.strip()}). It needs root or "
            "unprivileged user namespaces, and a kernel with bridge and veth. A container needs "
            "CAP_SYS_ADMIN and CAP_NET_ADMIN."
        )


def run_inside(command: list[str]) -> int:
    """Returns the command's exit status."""
    environment = _environment() | {_OUTER_NETWORK: _network()}
    with closing(Tethered([*_unshared('exec "$@"'), *command], env=environment)) as process:
        while (status := process.poll()) is None:
            time.sleep(0.2)
    return status


def _unshared(script: str) -> list[str]:
    rights = ["--map-root-user"] if os.geteuid() else []
    spaces = ["--net", "--mount", "--pid", "--mount-proc", "--kill-child"]
    return ["unshare", *rights, *spaces, "sh", "-c", f"{_PRIVATE_RUN} && {script}", "sh"]


def _environment() -> dict[str, str]:
    """No proxy can be reached from inside, and a user's PATH may lack `ip`."""
    kept = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    return kept | {"PATH": f"{kept.get('PATH', os.defpath)}:/usr/sbin:/sbin"}


def _network() -> str:
    return str(Path("/proc/self/ns/net").stat().st_ino)
