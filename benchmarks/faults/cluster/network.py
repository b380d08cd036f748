"""Hosts on one bridge, each a network namespace, and the links between them as things to cut."""

import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import product
from threading import Lock

from benchmarks.faults.cluster.sandbox import SandboxError, is_inside

HUB = "hub"  # the harness's own host, which holds the bridge
_DEVICE = "lan"
# A frame sent here is lost in silence, as on a cut cable. A firewall would need more of the kernel.
_NOBODY = "02:00:00:00:00:ff"


class Network:
    """It lasts as long as the sandbox."""

    def __init__(self, hosts: Sequence[str]) -> None:
        if not is_inside():
            raise SandboxError("The hosts are made only inside the sandbox.")
        self.addresses = {host: f"10.77.0.{n}" for n, host in enumerate((HUB, *hosts), 1)}
        self._cuts = Counter[tuple[str, str]]()  # by sender and receiver, since faults overlap
        self._lock = Lock()
        self._ip(HUB, f"link add name {_DEVICE} address 02:00:00:00:00:01 type bridge")
        for host in hosts:
            self._ip(
                HUB,
                f"netns add {host}",
                f"link add name {host} type veth peer name {_DEVICE} netns {host}",
                f"link set dev {host} master {_DEVICE} up",
            )
        for host, address in self.addresses.items():
            self._ip(
                host,
                "link set dev lo up",
                f"address add {address}/24 dev {_DEVICE}",
                f"link set dev {_DEVICE} up",
            )

    def launcher(self, host: str) -> list[str]:
        """What to put before a command to run it there. The command keeps the process id."""
        return [] if host == HUB else ["nsenter", f"--net=/run/netns/{host}"]

    @contextmanager
    def cut(self, these: Iterable[str], those: Iterable[str]) -> Iterator[None]:
        """Nothing passes between one of these and another of those, in either direction."""
        pairs = [(one, other) for one, other in product(these, those) if one != other]
        links = {*pairs, *((other, one) for one, other in pairs)}
        self._count(links, 1)
        try:
            yield
        finally:
            self._count(links, -1)

    def _count(self, links: set[tuple[str, str]], change: int) -> None:
        with self._lock:
            for sender, receiver in links:
                self._cuts[sender, receiver] += change
                neighbour = f"{self.addresses[receiver]} dev {_DEVICE}"
                if self._cuts[sender, receiver]:
                    self._ip(sender, f"neigh replace {neighbour} lladdr {_NOBODY} nud permanent")
                else:
                    self._ip(sender, f"neigh delete {neighbour}")

    def _ip(self, host: str, *commands: str) -> None:
        command = [*self.launcher(host), "ip", "-batch", "-"]
        subprocess.run(command, input="\n".join(commands) + "\n", text=True, check=True)
