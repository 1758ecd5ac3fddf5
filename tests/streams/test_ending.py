import pytest
from django.db import OperationalError, connection
from django.test.utils import CaptureQueriesContext
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from conversations.models import Member
from plumbing.errors import DomainError
from streams import actions, log
from streams.batch import encode, pack
from streams.bus.notices import Committed, WorkChanged
from streams.log import pausing
from streams.log.ending import INTERRUPTED, Ending, end, end_without_hooks
from streams.models import Status, StreamSession
from streams.worker import leases
from streams.worker.commit import Append, commit
from tests.streams.engine import START, delta, frames, open_child, open_stream, session
from tests.streams.locks import blocked, holding

HOOKS = "tests.streams.test_ending"
ENDINGS = [
    Ending.complete({"finishReason": "stop"}),
    Ending.canceled(),
    Ending.failed(DomainError("c", "Why.")),
]


@pytest.fixture
def stream(ada):
    stream = open_stream(ada)
    leases.claim_sessions(1)
    tool = {"type": "tool-input-available", "toolCallId": "c", "toolName": "clock", "input": {}}
    commit([Append(stream, 1, *pack(0, map(encode, [START, delta("So far"), tool])))])
    return stream


def test_the_log_names_the_cause_of_a_failure(stream):
    with capture_logs() as logs:
        end(stream, Ending.failed(DomainError("stalled", "Why.")))

    assert [line.get("code") for line in logs if line["event"] == "stream_ended"] == ["stalled"]


@pytest.mark.parametrize("ending", ENDINGS, ids=lambda ending: ending.status)
def test_the_first_ending_closes_open_parts_and_stores_the_fold(stream, ending):
    assert end(stream, ending)
    assert not any(end(stream, another) for another in ENDINGS)

    stored, kinds = session(stream), [frame["type"] for frame in frames(stream)]
    assert (
        [kind for kind in kinds if kind in ("finish", "abort", "error")]
        == kinds[-1:]
        == [ending.frame["type"]]
    )
    assert (stored.status, stored.error, stored.final_length) == (ending.status, ending.error, len(kinds))
    assert [part["state"] for part in stored.message.parts] == ["done", "output-error"]
    fold = log.fold(stream)
    assert (stored.message.parts, stored.message.metadata) == (fold.parts, fold.metadata)


def broken_hook(*_):
    Member.objects.update(pinned=True)
    raise ValueError


def hook_in_an_outage(*_):
    raise OperationalError


def closing_hook(stream, parts):
    yield {"type": "tool-output-available", "toolCallId": parts[-1]["toolCallId"], "output": str(stream)}


def settling_hook(session, parts):
    return {"seen": [session.status, *(part["state"] for part in parts)], "nul": "\x00"}


def test_a_stream_whose_hook_raises_still_ends_as_failed_with_its_text(stream, configure):
    configure(on_end=f"{HOOKS}.broken_hook")

    end(stream, ENDINGS[0])

    stored = session(stream)
    assert (stored.status, stored.error["code"], frames(stream)[-1]["type"]) == (
        Status.FAILED,
        "internal",
        "error",
    )
    assert stored.message.parts[0]["text"] == "So far"
    assert not stored.message.conversation.members.get().pinned


def test_each_kind_of_ending_has_its_frame():
    endings = (
        Ending.complete({"finishReason": "stop"}),
        Ending.canceled(),
        Ending.failed(DomainError("c", "Why.")),
    )

    assert [(ending.status, ending.frame, ending.error) for ending in endings] == [
        ("complete", {"type": "finish", "finishReason": "stop"}, None),
        ("canceled", {"type": "abort"}, None),
        ("failed", {"type": "error", "errorText": "Why."}, {"code": "c", "message": "Why."}),
    ]


def test_an_ending_fences_the_worker_tells_everyone_and_touches_no_other_stream(
    stream, ada, notices, configure
):
    configure(on_end=None, on_close=None)
    other = open_stream(ada)
    StreamSession.objects.filter(pk=stream).update(paused_at=session(stream).created_at)
    counted = ("streams_endings_total", {"status": "canceled"})
    before = REGISTRY.get_sample_value(*counted) or 0
    notices.clear()

    end(stream, Ending.canceled())

    stored, last = session(stream), log.read(stream, 3)
    assert (stored.epoch, stored.lease_expires_at, stored.paused_at) == (2, None, None)
    assert notices == [Committed(stream, 6, Status.CANCELED, (last,)), WorkChanged()]
    assert last.frames()[1]["errorText"] == INTERRUPTED
    assert REGISTRY.get_sample_value(*counted) == before + 1
    assert (session(other).status, session(other).message.parts) == (Status.QUEUED, [])


def test_the_hooks_close_first_and_settle_last_and_the_message_gets_what_the_log_got(stream, configure):
    configure(on_close=f"{HOOKS}.closing_hook", on_end=f"{HOOKS}.settling_hook")

    end(stream, ENDINGS[0])

    stored = session(stream).message
    kinds = [frame["type"] for frame in frames(stream)[3:]]
    assert kinds == ["tool-output-available", "text-end", "message-metadata", "finish"]
    assert stored.parts[1]["output"] == str(stream)
    assert stored.metadata == {"seen": ["complete", "done", "output-available"], "nul": "\ufffd"}


def test_a_closing_hook_that_raises_is_undone_and_the_stream_ends_as_it_was_to(stream, configure):
    configure(on_close=f"{HOOKS}.broken_hook")

    end(stream, ENDINGS[0])

    assert (session(stream).status, Member.objects.get().pinned) == (Status.COMPLETE, False)


@pytest.mark.parametrize("hook", ["on_close", "on_end"])
def test_an_outage_in_a_hook_leaves_the_ending_to_be_tried_again(stream, configure, hook):
    configure(**{hook: f"{HOOKS}.hook_in_an_outage"})

    with pytest.raises(OperationalError):
        end(stream, ENDINGS[0])

    assert session(stream).status == Status.STREAMING


def late_commit(stream):
    commit([Append(stream, 1, *pack(3, [encode(delta(", so good"))]))])


def test_frames_that_commit_just_before_the_lock_are_in_the_message(stream, configure):
    configure(lock_owner=f"{HOOKS}.late_commit")

    end(stream, Ending.canceled())

    assert session(stream).message.parts[0]["text"] == "So far, so good"


def test_descendants_end_with_their_parent(stream, ada):
    child = open_child(ada, stream)
    grandchild = open_child(ada, child)

    end(stream, ENDINGS[0])

    assert [session(each).status for each in (child, grandchild)] == [Status.CANCELED] * 2


def test_a_child_that_has_ended_is_not_read_again(stream, ada):
    end(child := open_child(ada, stream), ENDINGS[0])

    with CaptureQueriesContext(connection) as queries:
        end(stream, ENDINGS[0])

    assert [query for query in queries if child.hex in query["sql"]] == []


def test_the_last_resort_ends_only_its_own_epoch_and_has_the_children_stopped(stream, ada):
    child, finished, bystander = open_child(ada, stream), open_child(ada, stream), open_stream(ada)
    end(finished, ENDINGS[0])
    end_without_hooks(bystander, 1)
    end_without_hooks(stream, 0)
    assert session(stream).status == Status.STREAMING

    end_without_hooks(stream, 1)
    actions.stop_abandoned()

    assert (session(stream).error["code"], frames(stream)[-1]["type"]) == ("internal", "error")
    assert [session(each).status for each in (child, bystander)] == [Status.CANCELED, Status.QUEUED]
    assert not session(finished).stop_requested


@pytest.mark.postgres
@pytest.mark.parametrize(
    "write",
    [
        lambda stream: end(stream, Ending.canceled(), epoch=1),
        lambda stream: end_without_hooks(stream, 1),
        lambda stream: pausing.pause(stream, [START], epoch=1),
    ],
    ids=["ending", "last resort", "pause"],
)
def test_a_write_that_races_with_a_takeover_waits_for_it_and_is_refused(transactional_db, stream, write):
    with holding(stream):
        StreamSession.objects.update(epoch=2)
        written = blocked(write, stream)

    written.result()
    assert (session(stream).status, len(frames(stream))) == (Status.STREAMING, 3)


def test_the_last_resort_stores_the_fold_of_the_log(stream):
    end_without_hooks(stream, 1)

    parts = session(stream).message.parts
    assert (parts, parts[0]["text"], parts[0]["state"]) == (log.fold(stream).parts, "So far", "done")


def test_the_last_resort_keeps_the_text_when_the_fold_is_what_fails(stream, monkeypatch):
    monkeypatch.setattr(log, "fold", lambda stream: 1 / 0)

    end_without_hooks(stream, 1)

    assert session(stream).message.parts == [{"type": "text", "text": "So far", "state": "done"}]
    assert session(stream).status == Status.FAILED
