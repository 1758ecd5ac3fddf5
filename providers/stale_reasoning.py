"""Keeps reasoning that a vendor no longer accepts from ending a conversation for good.

A signature is tied to the account and to all that came before it, so a new key, a new system
prompt or a message left out can void it.
"""

from dataclasses import replace

from providers.prompt import Request


def without_reasoning(request: Request, vendor: str) -> Request:
    """Unchanged if none of the reasoning is that vendor's, since then none was sent."""
    if not any(vendor in thought.metadata for message in request.messages for thought in message.reasoning):
        return request
    return replace(request, messages=tuple(replace(message, reasoning=()) for message in request.messages))
