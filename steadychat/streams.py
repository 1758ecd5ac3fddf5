"""For another Django project that streams its own jobs. Import it once the apps are loaded."""

from plumbing.errors import DomainError as StreamError
from streams.actions import open_session, stop
from streams.asgi import with_runtime
from streams.runtime import Runtime
from streams.transports.consumer import StreamConsumer
from streams.transports.sse import Reading, cursor_of, event_stream
from streams.worker.pump import Pump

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
