"""The rules for outbound HTTP, whichever library makes the request.

- An address is checked at each connection, after its name is resolved, so that no name or redirect can
  lead past the check. Behind a proxy, refusing an address is up to the proxy.
- The proxy comes from HTTP_PROXY, HTTPS_PROXY and NO_PROXY. A library's own reading of the environment
  is turned off, because it may also send the passwords in ~/.netrc.
- The pool of connections keeps no cookies, since all users share it. Any other client keeps them for one
  exchange: a step of a sign-in, or a session with an MCP server, apart from those that a call sets.
"""

import contextlib
import ipaddress
import socket
from dataclasses import dataclass
from urllib.request import getproxies, proxy_bypass

from yarl import URL

PODMAN_HOST = ipaddress.ip_address("169.254.1.2")  # host.containers.internal, in a rootless container


class AddressRefused(OSError):
    pass


@dataclass(frozen=True)
class Policy:
    """For servers that an operator chose, which may be on a private network. Stricter ones subclass it."""

    redirects: int = 0  # how many are followed
    connect_seconds: float = 10

    def allows(self, address: str) -> bool:
        """Takes an IP address. Cloud metadata services use link-local ones."""
        return not is_link_local(address)

    def may_allow(self, host: str) -> bool:
        """False for a refused address in any notation. A name is not looked up until it is connected to."""
        try:
            found = socket.getaddrinfo(host.partition("%")[0], None, flags=socket.AI_NUMERICHOST)
        except (OSError, UnicodeError):
            return True
        return self.allows(str(found[0][4][0]))

    def proxy_for(self, url: URL) -> str | None:
        proxies = getproxies()
        proxy = proxies.get(url.scheme)
        if not proxy or _is_exempt(url, proxies.get("no", "")):
            return None
        return proxy if "://" in proxy else f"http://{proxy}"


SERVICES = Policy()  # model providers and MCP servers, whose key a redirect could carry elsewhere
SIGN_ON = Policy(redirects=10)  # an identity provider may redirect to its discovery document or its keys


def is_link_local(host: str) -> bool:
    """Podman's address for its host does not count: it is as local as any other address of that host."""
    address = ipaddress.ip_address(host)
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_link_local and address != PODMAN_HOST


def _is_exempt(url: URL, no_proxy: str) -> bool:
    """NO_PROXY lists hosts and domains, each with or without a port, and networks such as 10.0.0.0/8."""
    host = url.host or ""
    for entry in no_proxy.split(","):
        with contextlib.suppress(ValueError):  # the host or the entry is a name
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    return bool(proxy_bypass(f"{host}:{url.port}"))
