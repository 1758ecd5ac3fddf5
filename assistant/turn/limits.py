"""Why a reply is made to conclude without tools. The reason stands in its metadata, as `limit`."""

from enum import StrEnum

from plumbing.errors import DomainError

PARTIAL_HEADING = "Partial assistant response (not finalized)"
LONGEST_BUDGET_SECONDS = 3500  # with its grace, within a stream's longest life
LEAST_GRACE_SECONDS, MOST_GRACE_SECONDS = 5, 60


class Limit(StrEnum):
    TIME = "time"
    STEPS = "steps"
    REPETITION = "repetition"

    @property
    def instruction(self) -> str:
        cause = {
            Limit.TIME: "The time for this reply is up.",
            Limit.STEPS: "You have used all the steps that this reply may take.",
            Limit.REPETITION: "Your calls have stopped finding anything new.",
        }[self]
        return f"{cause} Call no tool. Conclude now, briefly, from what you have, and say what is still open."

    @property
    def failure(self) -> DomainError:
        if self is Limit.TIME:
            return DomainError("time_budget", "The time for this reply ran out before it could conclude.")
        return DomainError("no_conclusion", "The model kept calling tools, and gave no answer.")


def grace_after(budget: float) -> float:
    """How long the model has to conclude."""
    return min(max(budget / 2, LEAST_GRACE_SECONDS), MOST_GRACE_SECONDS)
