"""What must hold after a chaos run. Each check reads the evidence, and yields its violations."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from streams.fold import Fold, Frame, Part

LAST_FRAME = {"complete": "finish", "canceled": "abort", "failed": "error"}
# The product gives up on a reply whose provider, or whose worker, was lost too often.
EXCUSED_FAILURES = ("truncated", "worker_lost")


@dataclass
class Send:
    id: str
    answer: str  # what the provider means to say
    reply: str | None = None  # once acknowledged
    stopped: bool = False


@dataclass
class View:
    reply: str
    frames: list[Frame]
    ended: bool
    status: str | None  # only a socket is told


@dataclass
class Reply:
    id: str
    send: str
    status: str
    failure: str | None
    leased: bool
    parts: list[Part]
    metadata: dict[str, Any]
    log: list[tuple[int, Frame]]

    @property
    def frames(self) -> list[Frame]:
        return [frame for _, frame in self.log]

    @property
    def text(self) -> str:
        return "".join(part["text"] for part in self.parts if part["type"] == "text")


@dataclass
class Evidence:
    sends: list[Send]
    views: list[View]
    questions: list[str]  # the client's id of each that is stored
    replies: list[Reply]
    open_calls: int
    mishaps: list[str]  # wrong answers to clients, and processes that misbehaved


def logs_have_no_gap_or_overlap(evidence: Evidence) -> Iterator[str]:
    for reply in evidence.replies:
        if [seq for seq, _ in reply.log] != list(range(len(reply.log))):
            yield f"{reply.id}: its frames are not numbered 0 to {len(reply.log) - 1}"


def each_reply_has_one_ending(evidence: Evidence) -> Iterator[str]:
    for reply in evidence.replies:
        kinds = [frame["type"] for frame in reply.frames]
        endings = [kind for kind in kinds if kind in LAST_FRAME.values()]
        if not endings == kinds[-1:] == [LAST_FRAME.get(reply.status)]:
            yield f"{reply.id}: it is {reply.status}, with the endings {endings} and last {kinds[-1:]}"


def each_ending_has_a_cause(evidence: Evidence) -> Iterator[str]:
    stopped = {send.id for send in evidence.sends if send.stopped}
    for reply in evidence.replies:
        if reply.status == "canceled" and reply.send not in stopped:
            yield f"{reply.id}: it is canceled, but nobody stopped it"
        if reply.status == "failed" and reply.failure not in EXCUSED_FAILURES:
            yield f"{reply.id}: it failed with {reply.failure}"


def viewers_saw_a_prefix_of_the_log(evidence: Evidence) -> Iterator[str]:
    logs = {reply.id: reply.frames for reply in evidence.replies}
    for view in evidence.views:
        if view.frames != logs.get(view.reply, [])[: len(view.frames)]:
            yield f"{view.reply}: a viewer saw frames that the log does not have"


def viewers_reached_the_true_end(evidence: Evidence) -> Iterator[str]:
    views = defaultdict(list)
    for view in evidence.views:
        views[view.reply].append(view)
    for reply in evidence.replies:
        for view in views[reply.id]:
            if not view.ended or len(view.frames) != len(reply.log):
                state = "was told of the end" if view.ended else "still waits"
                yield f"{reply.id}: a viewer {state} after {len(view.frames)} of {len(reply.log)} frames"
            elif view.status not in (None, reply.status):
                yield f"{reply.id}: it is {reply.status}, but a viewer was told {view.status}"


def messages_are_the_fold_of_their_logs(evidence: Evidence) -> Iterator[str]:
    for reply in evidence.replies:
        fold = Fold()
        fold.extend(reply.frames)
        if (reply.parts, reply.metadata) != (fold.parts, fold.metadata):
            yield f"{reply.id}: the stored message differs from the fold"


def each_send_is_stored_once(evidence: Evidence) -> Iterator[str]:
    copies = Counter(evidence.questions)
    replies = defaultdict(list)
    for reply in evidence.replies:
        replies[reply.send].append(reply.id)
    for send in evidence.sends:
        if send.reply is None:
            yield f"send {send.id} was never acknowledged"
        elif copies[send.id] != 1 or replies[send.id] != [send.reply]:
            yield f"{send.reply}: its question is stored {copies[send.id]} times, with {replies[send.id]}"


def texts_are_what_the_provider_meant(evidence: Evidence) -> Iterator[str]:
    answers = {send.id: send.answer for send in evidence.sends}
    for reply in evidence.replies:
        meant = answers.get(reply.send, "")
        if reply.text != (meant if reply.status == "complete" else meant[: len(reply.text)]):
            yield f"{reply.id}: it is {reply.status} with {reply.text!r}, where {meant!r} was meant"


def nothing_is_left_running(evidence: Evidence) -> Iterator[str]:
    for reply in evidence.replies:
        if reply.status not in LAST_FRAME:
            yield f"{reply.id}: it is still {reply.status}"
        if reply.leased:
            yield f"{reply.id}: it still has a lease"
    if evidence.open_calls:
        yield f"{evidence.open_calls} calls to the provider are still open"


def no_request_or_process_went_wrong(evidence: Evidence) -> Iterator[str]:
    yield from evidence.mishaps


CHECKS = (
    logs_have_no_gap_or_overlap,
    each_reply_has_one_ending,
    each_ending_has_a_cause,
    viewers_saw_a_prefix_of_the_log,
    viewers_reached_the_true_end,
    messages_are_the_fold_of_their_logs,
    each_send_is_stored_once,
    texts_are_what_the_provider_meant,
    nothing_is_left_running,
    no_request_or_process_went_wrong,
)


def violations(evidence: Evidence) -> dict[str, list[str]]:
    """By the name of each check."""
    return {check.__name__: list(check(evidence)) for check in CHECKS}
