import pytest


@pytest.fixture
def site(site):
    site.env["STEADYCHAT_LEASE_SECONDS"] = "2"
    site.env["STEADYCHAT_RETRIES"] = "2"
    return site
