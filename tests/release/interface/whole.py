from django.urls import is_valid_path

from chatproject.metrics import REFUSALS
from streams.metrics import ENDINGS
from tests.release.interface import codes, operations, python, socket

ID = "00000000-0000-4000-8000-000000000000"
# Those that end up in bookmarks, e-mails and other servers' settings.
PAGES = (
    *("/", f"/c/{ID}/", "/shared/TOKEN/", "/admin/", "/api/schema/", "/api/docs/"),
    *("/accounts/login/", "/accounts/invitation/", "/accounts/password/choose/", "/accounts/sso/callback/"),
)


def describe(client, engine, provider):
    """All but the routes, which the OpenAPI document has."""
    REFUSALS.labels("too_many")  # a label shows only once it has a value
    ENDINGS.labels("complete")
    return {
        "socket": socket.describe(client, engine, provider),
        "codes": codes.describe(),
        "metrics": operations.metrics(),
        "pages": {path: {} for path in PAGES if is_valid_path(path)},
        "commands": operations.commands(),
        "settings": operations.settings(),
        "python": python.describe(),
    }
