"""How a reply ended, and the file that keeps it."""

from dataclasses import dataclass
from pathlib import Path

from django.core.management import CommandError

from assistant.terminal.plain import one_line, plain
from assistant.turn.limits import PARTIAL_HEADING
from conversations.prose import prose_of
from streams.fold import Fold, Frame

CUT_SHORT = {
    "length": "The reply was cut off at the model's length limit.",
    "content-filter": "The reply was cut off by the provider's content filter.",
}


def shortfall_of(last: Frame) -> str:
    """Why the reply that ends in this frame is incomplete. Empty if it is not."""
    if last["type"] == "finish":
        return CUT_SHORT.get(last.get("finishReason", ""), "")
    return one_line(last["errorText"]) if last["type"] == "error" else "The reply was stopped."


@dataclass(frozen=True)
class Outcome:
    fold: Fold
    shortfall: str

    @property
    def markdown(self) -> str:
        text = plain(prose_of(self.fold.parts))
        heading = self.fold.metadata.get("heading") or (self.shortfall and PARTIAL_HEADING)
        blocks = [heading and f"# {heading}", self.shortfall and f"> {self.shortfall}", text.strip("\n")]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def save(self, path: Path) -> None:
        try:
            path.write_text(self.markdown, encoding="utf-8")
        except OSError as error:
            raise _unwritable(path, error) from None


def check_writable(path: Path) -> None:
    """Leaves the file as it is, since the message may yet be refused."""
    try:
        existed = path.exists()
        path.open("a").close()
        if not existed:
            path.resolve().unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> CommandError:
    return CommandError(f"{path} cannot be written: {error.strerror}.")
