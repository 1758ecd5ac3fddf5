import pytest

from plumbing import database
from tests.harness.client import error_of


@pytest.mark.parametrize("path", ["/healthz", "/readyz"])
def test_a_check_needs_no_credentials_no_worker_and_no_known_host(client, db, path):
    assert client.get(path, headers={"Host": "192.0.2.1"}).status_code == 200


@pytest.mark.sqlite
def test_a_full_disk_is_alive_but_not_ready(client, db, monkeypatch):
    monkeypatch.setattr(database, "DISK_RESERVE_BYTES", 2**62)

    assert client.get("/healthz").status_code == 200
    assert error_of(client.get("/readyz")) == (503, "disk_full")
