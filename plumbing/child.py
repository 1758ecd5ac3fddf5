"""Starts a confined child process, for work that holds the GIL or reads untrusted bytes.

The child's side is `confine`. A function is given by its dotted name, so that the parent need not import it.
"""

import json
import os
import subprocess
import sys
from collections.abc import Collection, Generator, Mapping
from pathlib import Path
from typing import IO, Any

from plumbing import confine
from plumbing.confine import Limits

# What Python needs in order to start.
HARMLESS_VARIABLES = ("PATH", "PYTHONHOME", "LD_LIBRARY_PATH", "HOME")


def start(
    function: str,
    *arguments: str,
    limits: Limits,
    environment: Mapping[str, str],
    stdout: int | None = None,
    inherited: Collection[int] = (),
) -> subprocess.Popen[bytes]:
    """Calls the function in a child whose input is a pipe from this process."""
    return subprocess.Popen(
        _function_command(function, arguments, limits),
        stdin=subprocess.PIPE,
        stdout=stdout,
        pass_fds=inherited,
        env=_with_import_path(environment),
        start_new_session=limits.ending == confine.Ending.INPUT,  # so that Ctrl-C does not reach it
    )


def read_output(function: str, *arguments: str, limits: Limits, stdin: IO[bytes]) -> bytes:
    """Calls the function in a child that gets no secret, and waits. Raises as `check_output` does."""
    command = _function_command(function, arguments, limits)
    output: bytes = subprocess.check_output(
        command, stdin=stdin, timeout=limits.seconds, **_without_secrets()
    )
    return output


def read_lines(
    function: str, *arguments: str, limits: Limits, stdin: IO[bytes]
) -> Generator[bytes, None, None]:
    """Like `read_output`, but gives each whole line as it comes, until the child ends for whatever cause."""
    command = _function_command(function, arguments, limits)
    with subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, **_without_secrets()) as process:
        try:
            yield from (line for line in process.stdout or () if line.endswith(b"\n"))
        finally:
            process.kill()


def _without_secrets() -> dict[str, Any]:
    harmless = {name: os.environ[name] for name in HARMLESS_VARIABLES if name in os.environ}
    return {
        "stderr": subprocess.DEVNULL,  # a library's warning may quote the input
        "cwd": Path(__file__).parents[1],
        "env": _with_import_path(harmless),
    }


def program_command(program: str, *arguments: str, limits: Limits) -> list[str]:
    """The command that runs another program within the limits, for a library that starts it by itself."""
    return [sys.executable, "-I", "-S", confine.__file__, json.dumps(limits), "program", program, *arguments]


def _function_command(function: str, arguments: tuple[str, ...], limits: Limits) -> list[str]:
    return [sys.executable, "-P", confine.__file__, json.dumps(limits), "function", function, *arguments]


def _with_import_path(environment: Mapping[str, str]) -> dict[str, str]:
    """The child imports from where this process does, whatever its working folder."""
    path = os.pathsep.join(str(Path(folder).absolute()) for folder in sys.path)
    return {**environment, "PYTHONPATH": path}
