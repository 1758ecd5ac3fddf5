"""A chaos run that finds nothing means something only if each of its checks can fail."""

import copy

import pytest

from benchmarks.chaos import checks
from benchmarks.chaos.checks import Evidence, Reply, Send, View

FRAMES = [
    {"type": "start", "messageId": "reply", "messageMetadata": {"model": "scripted"}},
    {"type": "text-start", "id": "0"},
    {"type": "text-delta", "id": "0", "delta": "one two"},
    {"type": "text-end", "id": "0"},
]
ABORT, ERROR, FINISH = {"type": "abort"}, {"type": "error", "errorText": "No."}, {"type": "finish"}
STOPPED = {"status": "canceled", "ending": ABORT, "answer": "one two three", "stopped": True}
FAILED = {"status": "failed", "ending": ERROR, "answer": "one two three", "failure": "worker_lost"}


def evidence_of(status="complete", ending=FINISH, answer="one two", stopped=False, failure=None):
    frames = [*FRAMES, ending]
    parts = [{"type": "text", "text": "one two", "state": "done"}]
    reply = Reply("reply", "send", status, failure, False, parts, {"model": "scripted"}, [*enumerate(frames)])
    view = View("reply", copy.deepcopy(frames), ended=True, status=status)
    return Evidence([Send("send", answer, "reply", stopped)], [view], ["send"], [reply], 0, [])


def doctored(field=None, **changes):
    """Sound evidence with changes to itself, or to the one item in its `field`."""
    evidence = evidence_of()
    vars(getattr(evidence, field)[0] if field else evidence).update(changes)
    return evidence


def with_log(*frames):
    return doctored("replies", log=[*enumerate(frames)])


DOCTORED = {
    checks.logs_have_no_gap_or_overlap: {
        "a gap": doctored("replies", log=[*enumerate(FRAMES), (5, FINISH)]),
        "an overlap": doctored("replies", log=[*enumerate(FRAMES), (3, FINISH)]),
    },
    checks.each_reply_has_one_ending: {
        "an empty log": with_log(),
        "no ending": with_log(*FRAMES),
        "two endings": with_log(*FRAMES, FINISH, FINISH),
        "a frame after the ending": with_log(FINISH, *FRAMES),
        "another status's ending": with_log(*FRAMES, ABORT),
    },
    checks.each_ending_has_a_cause: {
        "a stop by nobody": evidence_of(**STOPPED | {"stopped": False}),
        "an internal error": evidence_of(**FAILED | {"failure": "internal"}),
    },
    checks.viewers_saw_a_prefix_of_the_log: {
        "a skipped frame": doctored("views", frames=FRAMES[1:]),
        "a frame that was taken back": doctored("views", frames=[*FRAMES, ABORT]),
        "more than the log": doctored("views", frames=[*FRAMES, FINISH, FINISH]),
    },
    checks.viewers_reached_the_true_end: {
        "a viewer that hangs": doctored("views", ended=False),
        "an early end": doctored("views", frames=FRAMES),
        "the wrong status": doctored("views", status="failed"),
    },
    checks.messages_are_the_fold_of_their_logs: {
        "other parts": doctored("replies", parts=[]),
        "other metadata": doctored("replies", metadata={}),
    },
    checks.each_send_is_stored_once: {
        "no acknowledgement": doctored("sends", reply=None),
        "a lost question": doctored(questions=[]),
        "a doubled question": doctored(questions=["send", "send"]),
        "a lost reply": doctored(replies=[]),
        "a doubled reply": doctored(replies=evidence_of().replies * 2),
    },
    checks.texts_are_what_the_provider_meant: {
        "a missing word": evidence_of(answer="one two three"),
        "a word too many": evidence_of(answer="one"),
        "a stopped reply's wrong word": evidence_of(**STOPPED | {"answer": "one three"}),
    },
    checks.nothing_is_left_running: {
        "an unfinished reply": doctored("replies", status="streaming"),
        "a lease": doctored("replies", leased=True),
        "an open call": doctored(open_calls=1),
    },
    checks.no_request_or_process_went_wrong: {"a mishap": doctored(mishaps=["A worker exited by itself."])},
}


@pytest.mark.parametrize("outcome", [{}, STOPPED, FAILED], ids=["complete", "canceled", "failed"])
def test_sound_evidence_has_no_violation(outcome):
    assert not any(checks.violations(evidence_of(**outcome)).values())


@pytest.mark.parametrize(
    ("check", "evidence"),
    [
        pytest.param(check, evidence, id=name)
        for check, cases in DOCTORED.items()
        for name, evidence in cases.items()
    ],
)
def test_a_check_finds_its_kind_of_damage(check, evidence):
    assert checks.violations(evidence)[check.__name__]


def test_every_check_is_shown_to_fail():
    assert set(DOCTORED) == set(checks.CHECKS)
