"""Asks for approval on the process's terminal, which is there even when a pipe is its input."""

import asyncio
import json
import os
import termios
from io import FileIO

from assistant.terminal.plain import spelled_out
from streams.fold import Part

NO_TERMINAL = "This call needs approval, and the reply was asked for from a script, where nobody can give it."


async def ask_consent(call: Part) -> tuple[bool, str]:
    """Whether the call is approved, and the reason that the model is given."""
    try:
        with FileIO("/dev/tty", "r+") as terminal:
            if os.tcgetpgrp(terminal.fileno()) == os.getpgrp():  # a background job would be suspended
                return await _ask(terminal, call), ""
    except (OSError, termios.error):
        pass
    return False, NO_TERMINAL


async def _ask(terminal: FileIO, call: Part) -> bool:
    arguments = json.dumps(call["input"], ensure_ascii=False, indent=2)
    question = spelled_out(f"The model wants to call {call['toolName']} with {arguments}\nAllow it? [y/N] ")
    termios.tcflush(terminal, termios.TCIFLUSH)  # what was typed ahead is no answer to this
    await asyncio.to_thread(terminal.write, question.encode())
    loop, typed = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(terminal.fileno(), typed.set)
    try:
        await typed.wait()
    except asyncio.CancelledError:
        terminal.write(b"\n")
        raise
    finally:
        loop.remove_reader(terminal.fileno())
    return (terminal.read(1024) or b"").strip().lower() in (b"y", b"yes")
