"""Calls share connections, and nothing else. Each test runs in an event loop that ends with it."""

import asyncio
import gc
import queue
import socket
import ssl
import struct
import sys
import threading
import warnings

import aiohttp
import pytest
import uvloop

from plumbing.outbound import policy, pool
from plumbing.outbound.idle_socket import IdleSocket
from providers import read_batching
from providers.base import Options, ProviderError, Unreachable
from providers.events import Finish, TextDelta
from providers.openai_chat import OpenAIChat
from providers.prompt import PromptMessage, Request
from tests.harness.provider import chunk
from tests.harness.waiting import PATIENCE
from tests.providers.tls_server import ANSWER, Exchange, TlsServer, make_certificate

WHOLE = [TextDelta("Hi"), Finish("stop")]


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


@pytest.fixture
def server(certificate, monkeypatch):
    # aiohttp reads SSL_CERT_FILE only when it is imported.
    trusting = ssl.create_default_context(cafile=certificate)
    monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", trusting)
    with TlsServer(certificate) as server:
        yield server


@pytest.fixture(params=[asyncio.run, uvloop.run], ids=["asyncio", "uvloop"])
def run(request):
    return lambda story: request.param(asyncio.wait_for(story, PATIENCE))


def stream(server, question="Hello?"):
    return OpenAIChat("m", Options(base_url=server.url)).stream(Request((PromptMessage("user", question),)))


async def ask(server, question="Hello?"):
    return [event async for event in stream(server, question)]


def test_calls_in_a_row_pay_for_one_handshake_and_pass_on_no_cookie(server, run, monkeypatch):
    monkeypatch.setattr(aiohttp.cookiejar, "is_ip_address", lambda _: False)  # or any jar would refuse it

    async def story():
        return [await ask(server) for _ in range(20)]

    assert run(story()) == [WHOLE] * 20
    assert len(server.handshakes) == 1
    assert not any("Cookie" in headers for headers in server.requests)


def test_no_call_waits_for_a_connection(server):
    crowd = 120  # aiohttp's own limit is 100
    everyone = threading.Barrier(crowd, timeout=PATIENCE)
    server.script = lambda exchange: (everyone.wait(), exchange.answer())

    async def story():
        return [await asyncio.gather(*(ask(server) for _ in range(crowd))) for _ in range(2)]

    assert uvloop.run(story()) == [[WHOLE] * crowd] * 2
    assert len(server.handshakes) == crowd


def test_a_reply_ends_before_its_response_and_the_connection_is_still_kept(server, run, monkeypatch):
    monkeypatch.setattr(pool, "ENDING_SECONDS", 2 * PATIENCE)
    unended = queue.Queue()
    server.script = lambda exchange: (exchange.start(ANSWER), unended.put(exchange))

    async def story():
        read_batching.when_wanted.set(lambda _: True)
        first = await ask(server)
        unended.get(timeout=PATIENCE).end()
        while any(each._ending for each, _ in pool._pools.values()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return first, await ask(server)

    monkeypatch.setattr(read_batching, "BURST_BYTES", 20)  # more than the response's end, less than ANSWER
    assert run(story()) == (WHOLE, WHOLE)
    assert len(server.handshakes) == 1


def test_a_response_that_never_ends_is_hung_up_on(server, run, monkeypatch):
    monkeypatch.setattr(pool, "ENDING_SECONDS", 0.01)
    server.script = lambda exchange: exchange.start(ANSWER)

    async def story():
        return await ask(server), await asyncio.to_thread(server.closed.get, timeout=PATIENCE)

    assert run(story()) == (WHOLE, *server.handshakes)


@pytest.mark.parametrize("has_begun", [False, True])
def test_a_stop_hangs_up_a_kept_connection(server, run, monkeypatch, has_begun):
    monkeypatch.setattr(pool, "ENDING_SECONDS", 2 * PATIENCE)
    asked = threading.Event()

    def go_quiet(exchange):
        if has_begun:
            exchange.start(chunk(content="Hi"))
        asked.set()

    async def story():
        await ask(server)
        server.script = go_quiet
        events = stream(server)
        if has_begun:
            await anext(events)
        waiting = asyncio.ensure_future(anext(events))
        await asyncio.to_thread(asked.wait, PATIENCE)
        waiting.cancel()
        return await asyncio.to_thread(server.closed.get, timeout=PATIENCE)

    assert [run(story())] == server.handshakes


def test_gathering_ends_when_the_connection_goes_to_the_next_call(server, run):
    """The first call's reader is slow, and asks to gather after its response has ended."""
    unended = queue.Queue()
    server.script = lambda exchange: (exchange.start(chunk(content="Hi")), unended.put(exchange))

    async def story():
        read_batching.when_wanted.set(lambda _: True)  # and it is never released
        slow = stream(server)
        await anext(slow)
        unended.get(timeout=PATIENCE).say(chunk(content="!"), then=b"0\r\n\r\n")
        ((shared, _),) = pool._pools.values()
        while shared._session.connector._acquired:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await anext(slow)
        read_batching.when_wanted.set(lambda _: False)
        server.script = Exchange.answer
        answer = await ask(server)
        await slow.aclose()
        return answer

    assert run(story()) == WHOLE
    assert len(server.handshakes) == 1


@pytest.mark.parametrize("turns", range(4))
def test_a_connection_that_the_server_has_closed_is_passed_over(server, run, turns):
    async def story():
        await ask(server)
        server.close_connections()
        for _ in range(turns):  # the loop learns of it in steps
            await asyncio.sleep(0)
        return await ask(server)

    assert run(story()) == WHOLE
    assert (len(server.handshakes), len(server.requests)) == (2, 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux says how much was acknowledged")
@pytest.mark.parametrize("length", [10, 2**20])
def test_a_request_that_crosses_the_servers_goodbye_is_sent_again(server, run, monkeypatch, length):
    def close_just_after_the_check(_):
        server.close_connections()
        server.closed.get(timeout=PATIENCE)
        return False

    monkeypatch.setattr(IdleSocket, "is_closing", close_just_after_the_check)

    async def story():
        return await ask(server), await ask(server, "a" * length)

    assert run(story()) == (WHOLE, WHOLE)
    assert (len(server.handshakes), len(server.requests)) == (2, 2)


def reset(exchange):
    exchange.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(exchange.connection.detach())
    exchange.drop()


@pytest.mark.parametrize("failure", [Exchange.drop, reset])
def test_a_request_that_the_server_has_read_is_not_repeated(server, run, failure):
    async def story():
        await ask(server)
        server.script = failure
        await ask(server)

    with pytest.raises(ProviderError, check=lambda error: error.code == "provider_unreachable") as raised:
        run(story())

    assert not isinstance(raised.value, Unreachable)
    assert len(server.requests) == 2


@pytest.mark.parametrize("script", [Exchange.answer, lambda exchange: exchange.start(ANSWER)])
def test_a_loop_that_ends_leaves_nothing_open(server, run, script, caplog):
    server.script = script
    gc.collect()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ResourceWarning)
        run(ask(server))
        assert server.closed.get(timeout=PATIENCE)
        gc.collect()

    assert (caught, caplog.records, pool._pools) == ([], [], {})


def test_a_refused_address_is_not_connected_to(server, run, monkeypatch):
    monkeypatch.setattr(policy, "is_link_local", lambda address: address == "127.0.0.1")

    with pytest.raises(Unreachable, match="link-local"):
        run(ask(server))

    assert not server.handshakes
