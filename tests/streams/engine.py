"""A real runtime on a loop of its own, whose producers are functions that the tests write."""

import asyncio
import threading
import uuid

from django.db import transaction

from conversations.models import Conversation, Message
from streams import actions, log
from streams.batch import Batch, encode, pack
from streams.models import StreamSession
from streams.readers import reader
from streams.runtime import Runtime
from streams.worker.commit import Append
from tests.harness.waiting import PATIENCE, eventually

SCRIPTS = {}
START = {"type": "text-start", "id": "t"}


async def produce(pump):
    return await SCRIPTS[pump.stream](pump) or {}


def delta(text):
    return {"type": "text-delta", "id": "t", "delta": text}


def says(text, then=None):
    """Waits for ever afterwards, or until the threading.Event `then` is set."""

    async def script(pump):
        await pump.emit(START)
        await pump.emit(delta(text))
        await until(then or threading.Event())

    return script


async def until(event):
    while not event.is_set():  # noqa: ASYNC110 - the event belongs to another thread
        await asyncio.sleep(0.005)


@transaction.atomic
def open_stream(user, script=None, lane=None):
    message = Message.objects.create(conversation=Conversation.objects.create(), author=user, position=1)
    message.conversation.members.create(user=user, role="owner")
    SCRIPTS[message.pk] = script
    return actions.open_session(message.pk, user.pk, lane or str(uuid.uuid4())).pk


def open_child(user, parent):
    child = open_stream(user)
    StreamSession.objects.filter(pk=child).update(parent=parent)
    return child


def append(stream, word, seq=0, epoch=1):
    return Append(stream, epoch, *pack(seq, [encode(delta(word))]))


def session(stream):
    return StreamSession.objects.select_related("message").get(pk=stream)


def frames(stream):
    return [frame for batch in log.read_all(stream) for frame in batch.frames()]


def text(stream):
    return "".join(frame.get("delta", "") for frame in frames(stream))


def ended(stream, seconds=PATIENCE):
    eventually(StreamSession.objects.filter(pk=stream, ended_at__isnull=False).exists, seconds)
    return session(stream)


class Engine:
    def __init__(self, **options):
        self.loop = asyncio.new_event_loop()
        self._options = options
        self._started = threading.Event()
        self._thread = threading.Thread(target=self.loop.run_until_complete, args=[self._live()])

    async def _live(self):
        self._stop = asyncio.Event()
        async with Runtime(**self._options).running() as self.runtime:
            self._started.set()
            await self._stop.wait()

    def __enter__(self):
        self._thread.start()
        assert self._started.wait(PATIENCE)
        return self

    def __exit__(self, *_):
        self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(PATIENCE)
        self.loop.run_until_complete(self.loop.shutdown_asyncgens())  # closes its pooled connections
        self.loop.close()

    def submit(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop)

    def read(self, user, stream, cursor=0, into=None):
        """A future of the frames and the final state."""

        async def read_all():
            seen = [] if into is None else into
            async for item in reader.read(self.runtime.hub, user.pk, stream, cursor):
                if not isinstance(item, Batch):
                    return seen, item
                assert item.seq == cursor + len(seen)
                seen += item.frames()
            raise AssertionError("the reader stopped without an end")

        return self.submit(read_all())
