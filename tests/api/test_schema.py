import os
import subprocess
import sys

from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from chatproject.schema.document import build
from chatproject.schema.inspector import ROUTES
from tests.api.routes import routes


def api_routes():
    return {
        f"{method} {address}"
        for address, view in routes()
        if address.startswith("/api/") and address not in ("/api/schema/", "/api/docs/")
        for method in set(view.cls().allowed_methods) - {"HEAD", "OPTIONS"}
    }


def test_every_route_is_described_and_nothing_else():
    assert api_routes() == set(ROUTES)


def test_the_schema_is_valid_and_made_without_a_warning():
    document = build()

    assert not GENERATOR_STATS
    validate_schema(document)


def test_anyone_gets_the_schema_and_again_the_same(db):
    first, second = (Client().get("/api/schema/").json() for _ in range(2))

    assert first == second == build()


def test_a_server_starts_without_the_generator():
    program = (
        "import django, sys; django.setup(); import chatproject.urls;"
        "print([name for name in sys.modules if name.startswith('drf_spectacular.')])"
    )
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "chatproject.settings"}
    done = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)

    assert done.stdout == "[]\n", done.stderr
