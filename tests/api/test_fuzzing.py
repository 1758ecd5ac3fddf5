"""Schemathesis against a real server: no request makes it fail, and every response is as described."""

import itertools
import os

import hypothesis
import pytest
import requests
import schemathesis
from django.conf import settings
from django.test import Client as DjangoClient
from schemathesis import GenerationMode
from schemathesis.checks import CHECKS, load_all_checks

from tests.api.world import QUERIES, World
from tests.assistant.tools import samples
from tests.harness.waiting import PATIENCE

load_all_checks()
CONFORMANCE = CHECKS.get_by_names(
    ["not_a_server_error"]
    + [
        f"{part}_conformance"
        for part in ("status_code", "content_type", "response_headers", "response_schema")
    ]
)
MUST_EXIST = {"username", "model", "parent", "current", "message", "messages"}
LONG_RUN = os.environ.get("TEST_API_EXAMPLES")  # scripts/fuzz sets it
SETTINGS = hypothesis.settings(
    max_examples=int(LONG_RUN or 3),
    derandomize=not LONG_RUN,
    database=None,
    deadline=None,
    phases=[hypothesis.Phase.generate],
    suppress_health_check=list(hypothesis.HealthCheck),
)


@pytest.fixture
def server(site, people):
    roomy = {"STEADYCHAT_MAX_REPLIES_PER_USER": "100", "STEADYCHAT_TOOLS": ",".join(samples.PATHS)}
    site.env |= roomy
    return site.serve()


@pytest.fixture
def described(server):
    """Closed to fields that it does not name, though a client should expect new ones."""
    document = requests.get(f"{server.url}/api/schema/", timeout=PATIENCE).json()
    for name, shape in document["components"]["schemas"].items():
        if not name.endswith("Request"):
            shape["additionalProperties"] = False
    config = {"base-url": server.url, "generation": {"with-security-parameters": False}}
    return schemathesis.openapi.from_dict(document, config=schemathesis.Config.from_dict(config))


def name_of(operation):
    return operation.definition.raw["operationId"]


def names_in(operation, world):
    return world.names(name_of(operation), [each.name for each in operation.path_parameters])


def credentials_for(operation, world):
    if {"token": []} in operation.definition.raw.get("security", []):
        return world.client.headers
    (browser := DjangoClient()).force_login(world.client.user)
    session, csrf = browser.cookies[settings.SESSION_COOKIE_NAME].value, "c" * 32
    cookies = f"{settings.SESSION_COOKIE_NAME}={session}; {settings.CSRF_COOKIE_NAME}={csrf}"
    return {"Cookie": cookies, "X-CSRFToken": csrf}


def check(case, world):
    response = case.call(headers=credentials_for(case.operation, world), timeout=PATIENCE)
    case.validate_response(response, checks=CONFORMANCE)
    return response


def check_working_request(operation, world):
    parts = {"path_parameters": names_in(operation, world), "query": QUERIES.get(name_of(operation), {})}
    if body := world.body(name_of(operation)):
        parts |= {"body": body, "media_type": operation.body[0].media_type}
    response = check(operation.Case(**parts), world)
    assert response.status_code < 300, response.text


def check_generated_requests(operation, world, mode):
    names, body = names_in(operation, world), world.body(name_of(operation))
    real = MUST_EXIST | ({"id"} if name_of(operation) == "answerApproval" else set())
    turns = itertools.cycle([True, False])

    @SETTINGS
    @hypothesis.given(operation.as_strategy(generation_mode=mode))
    def run(case):
        if "chat" not in names:  # which may be any text
            case.path_parameters = names
        if isinstance(case.body, dict) and isinstance(body, dict) and next(turns):
            case.body = body | case.body | {field: body[field] for field in real & body.keys()}
        check(case, world)

    run()


def modes_for(operation):
    """The schema rules out no chat id, and no file's bytes."""
    if operation.query or any(body.media_type == "application/json" for body in operation.body):
        return list(GenerationMode)
    return [GenerationMode.POSITIVE] if operation.body or "{chat}" in operation.path else []


def test_every_response_is_as_described(described, people, server, subtests):
    world = World(people, server)
    for operation in (each.ok() for each in described.get_all_operations()):
        with subtests.test(operation.label):
            with world.lent_to(operation.method, name_of(operation)):
                check_working_request(operation, world)
            for mode in modes_for(operation):
                with world.lent_to(operation.method, name_of(operation)):
                    check_generated_requests(operation, world, mode)
