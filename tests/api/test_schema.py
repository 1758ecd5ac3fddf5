import os
import subprocess
import sys

from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from assistant.turn.limits import Limit
from chatproject.schema.document import build
from tests.api.routes import operations, routes
from tests.release.releases import every_release, recorded


def api_routes():
    return {
        f"{method} {address}"
        for address, view in routes()
        if address.startswith("/api/") and address not in ("/api/schema/", "/api/docs/")
        for method in set(view.cls().allowed_methods) - {"HEAD", "OPTIONS"}
    }


def test_every_route_is_described_and_nothing_else():
    assert api_routes() == set(operations())


def test_the_schema_is_valid_and_made_without_a_warning():
    document = build()

    assert not GENERATOR_STATS
    validate_schema(document)


def test_every_operation_has_a_summary_and_a_group_of_the_page():
    document = build()
    groups = [[tag["name"]] for tag in document["tags"]]

    for address in operations():
        method, path = address.split()
        operation = document["paths"][path][method.lower()]
        assert operation.get("summary"), address
        assert operation["tags"] in groups, address


def test_every_limit_that_a_reply_can_meet_is_described():
    assert build()["components"]["schemas"]["Metadata"]["properties"]["limit"]["enum"] == list(Limit)


@every_release
def test_a_generated_client_keeps_the_names_of_its_types(release):
    then, now = (document["components"]["schemas"] for document in (recorded(release, "openapi"), build()))

    assert then.keys() - now.keys() == set()


def test_anyone_gets_the_schema_and_again_the_same(db):
    first, second = (Client().get("/api/schema/").json() for _ in range(2))

    assert first == second == build()


def test_a_server_starts_without_the_generator():
    program = (
        "import django, sys; django.setup(); import chatproject.urls;"
        "print([name for name in ('generators', 'openapi', 'plumbing') "
        "if f'drf_spectacular.{name}' in sys.modules])"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "chatproject.settings"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)

    assert done.stdout == "[]\n", done.stderr
