from typing import Any

from django.conf import settings

from chatproject.schema.inspector import Generator

# In the order in which the page shows them.
TAGS = ("Conversations", "Sharing", "Messages", "Files", "Models and assistants", "Account", "AI SDK")
ABOUT = """\
Match an error on its `code`; its `message` is for people. Unknown fields are ignored.

A reply can also be read over the WebSocket at `/ws/`, which OpenAPI cannot describe: see `docs/api.md`.
"""


def build() -> dict[str, Any]:
    document: dict[str, Any] = Generator().get_schema(public=True)
    document["info"] |= {"title": f"{settings.SITE_NAME} API", "description": ABOUT}
    document["tags"] = [{"name": tag} for tag in TAGS]
    document["paths"] |= {
        "/healthz": _probe("checkAlive", "Whether the process answers"),
        "/readyz": _probe("checkReady", "Whether it can write to its database", unavailable=True),
    }
    document["components"]["securitySchemes"] = {
        "token": {"type": "http", "scheme": "bearer", "description": "Make one in your settings."},
        "session": _key("cookie", settings.SESSION_COOKIE_NAME, "For this site's own pages."),
        "csrf": _key("header", "X-CSRFToken", f"A copy of the `{settings.CSRF_COOKIE_NAME}` cookie."),
    }
    return document


def _key(place: str, name: str, about: str) -> dict[str, str]:
    return {"type": "apiKey", "in": place, "name": name, "description": about}


def _probe(name: str, about: str, *, unavailable: bool = False) -> dict[str, Any]:
    """A middleware answers these, so there is no view to find."""
    status = {"type": "object", "properties": {"status": {"type": "string"}}, "required": ["status"]}
    responses = {"200": _json("Yes.", status)}
    if unavailable:
        responses["503"] = _json("No.", {"$ref": "#/components/schemas/Error"})
    return {"get": {"operationId": name, "summary": about, "tags": ["Health"], "responses": responses}}


def _json(about: str, schema: dict[str, Any]) -> dict[str, Any]:
    return {"description": about, "content": {"application/json": {"schema": schema}}}
