"""What `steadychat --help` prints."""

import re
import textwrap

from django.conf import settings
from django.core import management

FIRST = ("serve", "worker", "doctor", "ask", "add_user", "add_token", "import_chats", "migrate")


def overview(program: str) -> str:
    commands = management.get_commands()
    own = sorted(name for name, app in commands.items() if app in settings.OWN_APPS)
    width = max(map(len, own))

    def table(names: list[str]) -> str:
        return "\n".join(f"  {name:{width}}  {_summary(commands[name], name)}" for name in names)

    others = ", ".join(sorted(commands.keys() - own))
    sections = [
        f"usage: {program} COMMAND [OPTIONS]",
        "Commands:\n" + table([name for name in FIRST if name in own]),
        "Administration:\n" + table([name for name in own if name not in FIRST]),
        textwrap.fill(f"Django's own commands work too: {others}.", 100),
        f"`{program} COMMAND --help` explains one. Settings come from the environment, or from ./.env.",
    ]
    return "\n\n".join(sections)


def _summary(app: str, name: str) -> str:
    """Its first sentence."""
    return re.split(r"(?<=\.) (?=[A-Z])", management.load_command_class(app, name).help)[0]
