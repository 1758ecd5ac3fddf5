import logging

import pytest

from chatproject.logs import drop_quotations


@pytest.mark.parametrize("path", ["/shared/", "/settings/deleted/", "/accounts/invitation/?"])
def test_a_failed_request_is_logged_without_the_secret_in_its_address(path):
    record = logging.makeLogRecord({"msg": "%s: %s", "args": ("Service Unavailable", f"{path}swordfish/")})

    drop_quotations(record)

    assert record.getMessage() == f"Service Unavailable: {path}..."
