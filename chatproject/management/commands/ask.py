import asyncio
import contextlib
import io
import logging
import math
import os
from pathlib import Path
from typing import Any, NoReturn

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from accounts.management.base import find_user
from accounts.models import User
from assistant.terminal.exchange import Exchange
from assistant.terminal.outcome import Outcome, check_writable
from assistant.terminal.prompt import read_prompt
from assistant.turn.limits import LONGEST_BUDGET_SECONDS
from chatproject import process
from plumbing.errors import DomainError
from toolkit.mcp.middleware import patience


class Command(BaseCommand):
    help = "Asks for one reply, in a new conversation, and prints it as it comes. No server is needed."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("prompt", nargs="*", help="standard input follows it; - waits for that")
        parser.add_argument("--user", required=True, metavar="NAME", help="a user name or an e-mail address")
        parser.add_argument("--model", help="a model's id, if not the user's default")
        parser.add_argument("--budget", type=float, metavar="SECONDS", help="when the model must conclude")
        parser.add_argument("--output", type=Path, metavar="FILE", help="keeps the reply, however it ends")

    def handle(
        self, *, prompt: list[str], user: str, budget: float | None, output: Path | None, **options: Any
    ) -> None:
        if budget is not None and not 0 < budget <= LONGEST_BUDGET_SECONDS:
            raise CommandError(f"The budget must be over 0 and at most {LONGEST_BUDGET_SECONDS} seconds.")
        if output:
            check_writable(output)
        process.prepare()
        process.migrate()
        asker, text = find_user(user), read_prompt(prompt)
        settings.AUTO_TITLE = False  # this process would be gone before the title came
        with contextlib.ExitStack() as quiet:
            if options["verbosity"] < 2:
                logging.disable()
                quiet.enter_context(contextlib.redirect_stderr(io.StringIO()))  # the reply shows progress
            outcome = asyncio.new_event_loop().run_until_complete(_ask(asker, text, options["model"], budget))
        self._leave(outcome, output)

    def _leave(self, outcome: Outcome, output: Path | None) -> NoReturn:
        """Without waiting for threads: a tool or a write to a full pipe may never return."""
        failure = outcome.shortfall
        try:
            if output:
                outcome.save(output)
        except CommandError as error:
            failure = str(error)
        if failure:
            with contextlib.suppress(OSError):
                self.stderr.write(failure)
        os._exit(bool(failure))


async def _ask(user: User, prompt: str, model: str | None, budget: float | None) -> Outcome:
    patience.set(math.inf)  # our MCP servers start only now, so a short wait would seldom find them
    try:
        return await Exchange(user).run(prompt, model, budget)
    except DomainError as refusal:
        raise CommandError(refusal.message) from None
