"""Keeps a public site's names from leading into the operator's own network."""

from ipaddress import ip_address
from socket import AF_INET, AddressFamily

from aiohttp.abc import AbstractResolver, ResolveResult


class PrivateAddressError(OSError):
    pass


class PublicResolver(AbstractResolver):
    """The connection is made to what this returns, so a second lookup cannot answer otherwise.

    aiohttp asks no resolver about a numeric host. Like `localhost`, such a host is only ever
    crawled where the settings name it.
    """

    def __init__(self, resolver: AbstractResolver) -> None:
        self._resolver = resolver

    async def resolve(
        self, host: str, port: int = 0, family: AddressFamily = AF_INET
    ) -> list[ResolveResult]:
        found = await self._resolver.resolve(host, port, family)
        allowed = [one for one in found if host == "localhost" or ip_address(one["host"]).is_global]
        if not allowed:
            raise PrivateAddressError
        return allowed

    async def close(self) -> None:
        await self._resolver.close()
