"""A `requests` session under the outbound policy, for allauth's requests to the identity provider."""

import os
import socket
from typing import Any

import requests
from allauth.socialaccount import app_settings
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from yarl import URL

from plumbing.outbound.policy import SIGN_ON, AddressRefused


def new_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    session.verify = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or True
    session.max_redirects = SIGN_ON.redirects
    session.mount("http://", _Adapter())
    session.mount("https://", _Adapter())
    return session


class _Adapter(HTTPAdapter):
    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, **options)
        self.poolmanager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}

    def send(self, request: requests.PreparedRequest, *arguments: Any, **options: Any) -> requests.Response:
        """It is called for each redirect too, whose host may need another proxy."""
        proxy = SIGN_ON.proxy_for(URL(request.url or ""))
        options["proxies"] = {"all": proxy} if proxy else {}
        options["timeout"] = SIGN_ON.connect_seconds, app_settings.REQUESTS_TIMEOUT
        return super().send(request, *arguments, **options)


class _Connection(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Sees the address that the name led to, before a byte is sent there."""
        connected = super()._new_conn()
        if not SIGN_ON.allows(connected.getpeername()[0]):
            connected.close()
            raise AddressRefused("link-local address")
        return connected


class _SecureConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(HTTPSConnectionPool):
    ConnectionCls = _SecureConnection
