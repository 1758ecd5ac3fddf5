import re

import pytest
from django.core.exceptions import ImproperlyConfigured

from chatproject import environment
from tests.harness.site import ROOT


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("STEADYCHAT_MODLE", "STEADYCHAT_MODEL"),
        ("STEADYCHAT_PUBLICURL", "STEADYCHAT_PUBLIC_URL"),
        ("STEADCHAT_RETENTION_DAYS", "STEADYCHAT_RETENTION_DAYS"),
        ("steadychat_home", "STEADYCHAT_HOME"),
        ("STEADYCHAT_DATABASE_URL", "DATABASE_URL"),
    ],
)
def test_a_misspelt_variable_is_refused_with_the_right_name(monkeypatch, written, meant):
    monkeypatch.setenv(written, "1")

    with pytest.raises(ImproperlyConfigured, match=f"{written} is not a setting: rename it to {meant}"):
        environment.refuse_misspellings()


def test_the_variables_of_a_kubernetes_service_stop_nothing(monkeypatch):
    names = ["STEADYCHAT_PORT", "STEADYCHAT_PORT_80_TCP", "STEADYCHAT_REDIS_PORT", "STEADYCHAT_SERVICE_HOST"]
    for name in names:
        monkeypatch.setenv(name, "1")

    environment.refuse_misspellings()

    assert environment.unknown() == names


def test_every_documented_variable_is_known_whatever_else_is_set():
    pages = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))

    assert set(re.findall(r"STEADYCHAT_[A-Z_]*[A-Z]\b", pages)) <= environment.known


@pytest.mark.parametrize(
    ("written", "origin"),
    [
        ("HTTPS://Chat.Example.org:443/", "https://chat.example.org"),
        ("http://[::1]:8080", "http://[::1]:8080"),
    ],
)
def test_the_public_url_is_spelt_as_a_browser_would(monkeypatch, written, origin):
    monkeypatch.setenv("STEADYCHAT_PUBLIC_URL", written)

    assert environment.origin("STEADYCHAT_PUBLIC_URL") == origin
