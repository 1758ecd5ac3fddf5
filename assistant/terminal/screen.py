"""Standard output and standard error. A thread writes them, so a pager cannot hold up the worker."""

import asyncio
import locale
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from assistant.terminal.plain import one_line

OUT, ERR = 1, 2
NOTE_CHARACTERS = 200


class Screen:
    def __init__(self, on_closed: Callable[[], None]) -> None:
        self.failure: OSError | None = None  # of standard output
        self._on_closed = on_closed
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "screen")
        self._is_shared = os.path.sameopenfile(OUT, ERR)
        self._in_line = False

    def say(self, text: str) -> None:
        """The caller has made it plain."""
        if text:
            self._in_line = not text.endswith("\n")
            self._thread.submit(self._write, OUT, text)

    def note(self, text: str) -> None:
        line = one_line(text)
        self.make_room()
        self._thread.submit(
            self._write, ERR, f"{line[:NOTE_CHARACTERS]}{'...' * (len(line) > NOTE_CHARACTERS)}\n"
        )

    def make_room(self) -> None:
        """For something that is not the reply's text."""
        if self._is_shared:
            self.end_line()

    def end_line(self) -> None:
        self.say("\n" * self._in_line)

    async def written(self) -> None:
        await self._loop.run_in_executor(self._thread, lambda: None)

    def _write(self, descriptor: int, text: str) -> None:
        data = text.encode(locale.getpreferredencoding(), "replace")
        try:
            while data:
                data = data[os.write(descriptor, data) :]
        except OSError as error:
            if descriptor == OUT and not self.failure:
                self.failure = error
                self._loop.call_soon_threadsafe(self._on_closed)
