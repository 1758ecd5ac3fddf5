import contextlib
import functools
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from asgiref.sync import async_to_sync
from django.test import Client as DjangoClient
from playwright.sync_api import expect, sync_playwright

from tests.browser.chat import Chat
from tests.harness.client import Client
from tests.harness.ports import provider_port
from tests.harness.provider import Provider
from tests.harness.quick import QUICK
from tests.harness.shared_server import SharedServer
from tests.harness.waiting import PATIENCE

CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # the first is much the lightest
NO_TRAFFIC_OF_ITS_OWN = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
# A page lives for seconds, which is too short to repay an optimising compiler.
FRUGAL = ["--disable-gpu", "--in-process-gpu", "--js-flags=--max-optimized-bytecode-size=0 --single-threaded"]
RAISE_ON_CSP_VIOLATION = """
    addEventListener("securitypolicyviolation", (event) => {
        throw new Error(`${event.violatedDirective} blocked ${event.blockedURI}`);
    });
"""

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="package")  # no longer, since Playwright's event loop is in the way of async tests
def browser():
    chromium = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_TRAFFIC_OF_ITS_OWN + FRUGAL)


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    yield (shared := SharedServer(tmp_path_factory.mktemp("shared-server")))
    shared.stop()


@pytest.fixture
def provider():
    with Provider(provider_port()) as provider:
        yield provider


@pytest.fixture
def server(request, transactional_db, provider, shared_server):
    """A test that also asks for `site` gets one that has just started. The others share one."""
    if "site" in request.fixturenames:
        yield request.getfixturevalue("site").serve()
    else:
        with shared_server.lent(provider) as server:
            yield server


@pytest.fixture(autouse=True)
def share_or_stop_the_server(request, shared_server):
    if {"site", "engine"} & set(request.fixturenames):
        shared_server.stop()  # or its worker would take this test's replies
    elif "server" in request.fixturenames:
        request.getfixturevalue("server")  # before the pages, so that they are closed when it is tidied


@pytest.fixture(autouse=True)
def publish_from_another_thread(monkeypatch):
    """With Redis, a test's own writes use async_to_sync, which cannot run beside Playwright's loop."""
    with ThreadPoolExecutor(1) as thread:

        def in_thread(function):
            return lambda *arguments: thread.submit(lambda: async_to_sync(function)(*arguments)).result()

        monkeypatch.setattr("streams.bus.async_to_sync", in_thread)
        yield


@contextlib.contextmanager
def own_page(browser, **device):
    """With cookies and storage of its own. A script error or a CSP violation, in any tab, fails the test."""
    errors = []
    motion = "reduce" if QUICK else "no-preference"  # drawing an animation keeps a core busy
    with browser.new_context(reduced_motion=motion, **device) as context:
        context.add_init_script(RAISE_ON_CSP_VIOLATION)
        context.on("weberror", lambda report: errors.append(report.error))
        yield context.new_page()
    assert errors == []


def sign_in_on(page, server, user):
    """With a session made here, which spares each test the form and the hashing of a password."""
    (client := DjangoClient()).force_login(user)
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": server.url}])
    page.goto(server.url)
    expect((chat := Chat(page)).composer).to_be_visible()
    return chat


@pytest.fixture
def page(browser):
    with own_page(browser) as page:
        yield page


@pytest.fixture
def sign_in(page):
    return functools.partial(sign_in_on, page)


@pytest.fixture
def sign_in_apart(browser):
    """For a second person, at a browser of their own."""
    with contextlib.ExitStack() as pages:
        yield lambda server, user: sign_in_on(pages.enter_context(own_page(browser)), server, user)


@pytest.fixture
def touch_chat(browser, server, ada):
    """The chat on a phone's touch screen."""
    with own_page(browser, viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True) as page:
        yield sign_in_on(page, server, ada)


@pytest.fixture
def chat(sign_in, server, ada):
    return sign_in(server, ada)


@pytest.fixture
def phone(server, ada):
    """The same user, on another device."""
    return Client(ada, server)


@pytest.fixture
def ask(chat, provider):
    """Sends a message, and returns the call that it causes."""

    def ask(text="Hello?"):
        chat.send(text)
        return provider.next_call()

    return ask
