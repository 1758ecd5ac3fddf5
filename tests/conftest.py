import contextlib
import gc

import pytest
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.cache import cache
from django.db import connection
from django.test import TransactionTestCase

from accounts.models import User
from tests.harness.flush import flush
from tests.harness.forks import ForkingSite
from tests.harness.provider import Provider
from tests.streams.engine import Engine

PASSWORD = "correct horse battery staple"

# These are about what lies beside the database, and store nothing that other tests do not.
NOT_REPEATED_ON_POSTGRES = (
    "api/test_access.py",
    "assistant/ai_sdk/test_sdk.py",
    "assistant/terminal",
    "assistant/tools/test_time_budget.py",
    "assistant/turn/test_provider_failures.py",
    "assistant/turn/test_retries.py",
    "browser",
    "chatproject/test_bodies.py",
    "extraction",
    "faults/test_raw_clients.py",
    "privacy/move/test_bad_archives.py",
    "privacy/move/test_moved_files.py",
    "providers",
    "streams/test_socket_input.py",
    "toolkit/mcp_servers/test_mcp_calls.py",
    "toolkit/mcp_servers/test_mcp_message_size.py",
)
collect_ignore = NOT_REPEATED_ON_POSTGRES if settings.TEST_DAEMONS else ()

TransactionTestCase._fixture_teardown = staticmethod(flush)  # pytest-django has no hook for it


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Imports make many objects and little garbage, so the collector is kept away from them."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)
        gc.enable()


def pytest_collection_modifyitems(config, items):
    """Each run takes the tests that its database can tell something about."""
    on_postgres = bool(settings.TEST_DAEMONS)

    def belongs(item):
        if item.get_closest_marker("postgres"):
            assert not item.nodeid.removeprefix("tests/").startswith(NOT_REPEATED_ON_POSTGRES), item.nodeid
        if item.get_closest_marker("postgres") or item.get_closest_marker("sqlite"):
            return bool(item.get_closest_marker("postgres")) == on_postgres
        uses_database = {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker(
            "django_db"
        )
        return not on_postgres or uses_database

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Every pytest process has its own servers, so a test may restart them."""
    with contextlib.ExitStack() as stack:
        for daemon in settings.TEST_DAEMONS:
            stack.enter_context(daemon)
        yield


@pytest.fixture(scope="session")
def django_db_keepdb():
    return True  # it goes with its folder


@pytest.fixture
def db(db):
    """The transaction around a test may idle for longer than the product lets its own."""
    if connection.vendor == "postgresql" and connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")


@pytest.fixture
def postgres(db):
    return settings.TEST_DAEMONS[0]


@pytest.fixture
def redis(db):
    return settings.TEST_DAEMONS[1]


@pytest.fixture
def make_user(db):
    cache.clear()  # of failed sign-ins
    return lambda name, **fields: User.objects.create(
        **{"username": name, "email": f"{name}@example.org", "password": make_password(PASSWORD)} | fields
    )


@pytest.fixture
def ada(make_user):
    return make_user("ada")


@pytest.fixture
def bob(make_user):
    return make_user("bob")


@pytest.fixture
def eve(make_user):
    return make_user("eve")


@pytest.fixture
def root(make_user):
    return make_user("root", is_staff=True, is_superuser=True)


@pytest.fixture
def provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def engine(transactional_db, provider, settings):
    """A real worker inside this process, for tests that kill nothing. It starts much sooner than a `site`."""
    settings.PROVIDER_ACCESS = {"openai": {"base_url": provider.url}}
    with Engine() as engine:
        yield engine


@pytest.fixture
def site(transactional_db, provider, tmp_path):
    """Real processes on this test's database, so the ORM sees what they do."""
    name = connection.settings_dict["NAME"]
    server = settings.TEST_ENVIRONMENT["DATABASE_URL"].removesuffix("postgres")
    own = {"DATABASE_URL": f"{server or 'sqlite:///'}{name}", "OPENAI_BASE_URL": provider.url}
    with ForkingSite(tmp_path, settings.TEST_ENVIRONMENT | own) as site:
        yield site
    for process in site.processes:
        print(process.output)  # pytest shows it if the test failed


@pytest.fixture
def server(site):
    return site.serve()
