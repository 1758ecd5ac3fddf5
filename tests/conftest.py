import contextlib
import gc
import shutil

import pytest
from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.cache import cache
from django.db import connection
from django.test import TransactionTestCase

from accounts.models import User
from tests.harness.flush import flush
from tests.harness.forks import ForkingSite
from tests.harness.ports import provider_port
from tests.harness.provider import Provider
from tests.harness.quick import QUICK
from tests.streams.engine import Engine

PASSWORD = "correct horse battery staple"

# What a quick run repeats on PostgreSQL, where locks, indexes and deletion work differently.
ON_BOTH_DATABASES = (
    "tests/conversations/search/",
    "tests/conversations/test_removal.py",
    "tests/conversations/test_storage.py",
    "tests/faults/",
    "tests/plumbing/",
    "tests/privacy/cases/test_changing.py",
    "tests/privacy/erasure/",
    "tests/privacy/journal/test_writing.py",
    "tests/privacy/test_erasure.py",
    "tests/streams/",
)

# What a quick run does not even import, as if each test there were marked `everything`.
ONLY_IN_EVERYTHING = ("tests/api/test_fuzzing.py", "tests/release")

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


def pytest_configure(config):
    named = ON_BOTH_DATABASES + ONLY_IN_EVERYTHING
    if gone := [path for path in named if not (config.rootpath / path).exists()]:
        raise pytest.UsageError(f"tests/conftest.py names what is not there: {gone}")


def pytest_ignore_collect(collection_path, config):
    """Spares a quick run the import of files in which it would find nothing to run."""
    if not QUICK:
        return None
    name = collection_path.relative_to(config.rootpath).as_posix()
    if name in ONLY_IN_EVERYTHING:
        return True
    if settings.TEST_DAEMONS and collection_path.match("test_*.py"):
        return not (name.startswith(ON_BOTH_DATABASES) or "postgres" in collection_path.read_text()) or None
    return None


def pytest_collection_modifyitems(config, items):
    """Each run takes the tests that its database can tell something about."""
    on_postgres = bool(settings.TEST_DAEMONS)

    def belongs(item):
        if QUICK and item.get_closest_marker("everything"):
            return False
        if item.get_closest_marker("postgres"):
            return on_postgres
        if item.get_closest_marker("sqlite") or not uses_database(item):
            return not on_postgres
        if on_postgres and QUICK:
            return item.nodeid.startswith(ON_BOTH_DATABASES)
        return True

    config.hook.pytest_deselected(items=[item for item in items if not belongs(item)])
    items[:] = filter(belongs, items)


def uses_database(item):
    return {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db")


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


@pytest.fixture(autouse=True)
def no_journal_from_other_tests():
    """It would be applied to this test's database."""
    shutil.rmtree(settings.JOURNAL, ignore_errors=True)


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
def provider(request):
    with Provider(provider_port() if "site" in request.fixturenames else 0) as provider:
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
    with ForkingSite.on_test_database(tmp_path, provider.url) as site:
        yield site
    for process in site.processes:
        print(process.output)  # pytest shows it if the test failed


@pytest.fixture
def server(site):
    return site.serve()
