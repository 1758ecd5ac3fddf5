import pytest


@pytest.fixture
def site(site):
    site.env["STEADYCHAT_LEASE_SECONDS"] = "2"
    return site
