"""For another Django project that streams its own jobs. Import it once the apps are loaded."""

from streams.actions import open_session, stop
from streams.asgi import with_runtime
from streams.consumer import StreamConsumer
from streams.errors import StreamError
from streams.pump import Pump
from streams.runtime import Runtime
from streams.sse import Reading, cursor_of, event_stream

__all__ = [
    "Pump",
    "Reading",
    "Runtime",
    "StreamConsumer",
    "StreamError",
    "cursor_of",
    "event_stream",
    "open_session",
    "stop",
    "with_runtime",
]
