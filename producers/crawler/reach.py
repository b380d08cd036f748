"""Keeps a connection off this machine, its networks and the cloud's own services."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from socket import socket

from aiohttp import AddrInfoType

# An address in these stands for the IPv4 address in its last 32 bits.
_CARRIERS = tuple(map(ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))
# They pass for global: Azure's own services, and a network's own gateway to IPv4.
_INWARD = tuple(map(ip_network, ("168.63.129.16/32", "64:ff9b:1::/48")))


class PrivateAddressError(OSError):
    pass


def is_public(host: str) -> bool:
    """`host` is a numeric address. Any spelling but the usual one counts as private."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if any(address in network for network in _CARRIERS):
            address = IPv4Address(address.packed[-4:])
        elif address.is_site_local or address.sixtofour or address.teredo:
            return False
    is_inward = address.is_multicast or any(address in network for network in _INWARD)
    return address.is_global and not is_inward


def is_plainly_private(host: str) -> bool:
    """Whether a host needs no lookup to be refused. Only `public_socket` can clear one."""
    last = host.lower().rstrip(".").rpartition(".")[2]
    is_numeric = ":" in host or bool(re.fullmatch(r"\d+|0x[0-9a-f]*", last))
    return last == "localhost" or (is_numeric and not is_public(host))


def public_socket(found: AddrInfoType) -> socket:
    """A `socket_factory` for aiohttp. It sees the very address that is about to be connected to,
    so neither a second lookup nor a redirect can lead elsewhere.
    """
    family, kind, protocol, _, (host, *_) = found
    if not is_public(host):
        raise PrivateAddressError
    return socket(family, kind, protocol)
