import os

import pytest
from yarl import URL

from plumbing.outbound.policy import SERVICES


def test_link_local_addresses_are_refused_in_every_spelling():
    assert not any(map(SERVICES.allows, ["169.254.0.1", "::ffff:169.254.0.1", "fe80::1", "fe80::1%1"]))
    assert all(map(SERVICES.allows, ["127.0.0.1", "::1", "10.0.0.1", "192.0.2.1", "::ffff:10.0.0.1"]))


def test_podmans_host_is_the_one_link_local_address_that_is_allowed():
    assert all(map(SERVICES.allows, ["169.254.1.2", "::ffff:169.254.1.2"]))
    assert not any(map(SERVICES.allows, ["169.254.1.1", "169.254.1.3", "169.254.169.254", "169.254.170.2"]))


@pytest.mark.parametrize(
    ("url", "no_proxy", "proxy"),
    [
        ("https://llm.example", "", "http://secure.example:3128"),
        ("http://llm.example", "", "http://plain.example"),
        ("http://llm.example", "*", None),
        ("http://eu.llm.example", "other.example, .llm.example", None),
        ("http://myllm.example", "llm.example", "http://plain.example"),
        ("http://llm.example:8000", "llm.example:8000", None),
        ("http://llm.example:8001", "llm.example:8000", "http://plain.example"),
        ("http://10.1.2.3", "localhost,10.0.0.0/8", None),
        ("http://192.0.2.1", "10.0.0.0/8,::1", "http://plain.example"),
        ("http://[::1]:8000", "::1", None),
    ],
)
def test_the_environment_chooses_the_proxy(monkeypatch, url, no_proxy, proxy):
    proxies = {"HTTP_PROXY": "http://plain.example", "HTTPS_PROXY": "secure.example:3128"}
    monkeypatch.setattr(os, "environ", proxies | {"NO_PROXY": no_proxy})

    assert SERVICES.proxy_for(URL(url)) == proxy
