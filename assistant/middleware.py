"""Slow preparation. It runs in the worker, after the user's turn is stored, and shows in the reply."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from assistant.turn import Turn


async def load_model(turn: "Turn") -> None:
    async with turn.progress("model") as show_progress:
        await turn.offer.provider.prepare(show_progress)
