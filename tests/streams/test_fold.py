from copy import deepcopy
from functools import reduce

import pytest

from streams.fold import Fold
from streams.fold.partial_json import MAX_DEPTH
from tests.fold.oracle import load_cases, node_oracle
from tests.harness.quick import seeds

LIKE_THE_SDK = load_cases("like-the-sdk")
UNLIKE_THE_SDK = load_cases("unlike-the-sdk")
SEEDS = {f"seed_{seed:02}": seed for seed in seeds(100)}


@pytest.fixture(scope="module")
def ask():
    with node_oracle() as ask:
        yield ask


@pytest.fixture(params=[*LIKE_THE_SDK, *SEEDS])
def frames(request, ask):
    return LIKE_THE_SDK.get(request.param) or ask("randomStream", SEEDS[request.param])


def folded(frames):
    fold = Fold()
    fold.extend(frames)
    return fold


def state_of(fold):
    return {"parts": fold.parts, "metadata": fold.metadata}


def step_by_step(frames):
    fold = Fold()
    for frame in frames:
        fold.apply(frame)
        yield state_of(fold)


def prefixes(frames):
    return (frames[: last + 1] for last in range(len(frames)))


def is_open(part):
    if part.get("state") == "output-available":
        return part.get("preliminary", False)
    return part.get("state") not in (None, "done", "output-error", "output-denied")


def test_every_prefix_folds_as_in_the_sdk_step_by_step(frames, ask):
    untouched = deepcopy(frames)

    assert list(step_by_step(frames)) == ask("sdkFold", frames)["states"]
    assert frames == untouched


def test_every_prefix_folds_as_in_the_sdk_at_once(frames, ask):
    assert [state_of(folded(prefix)) for prefix in prefixes(frames)] == ask("sdkFold", frames)["states"]


def test_the_random_streams_hold_all_30_frame_types(ask):
    types = {frame["type"] for seed in SEEDS.values() for frame in ask("randomStream", seed)} - {
        "from-the-future"
    }

    assert len({"data" if name.startswith("data-") else name for name in types}) == 30


@pytest.mark.parametrize("case", UNLIKE_THE_SDK.values(), ids=UNLIKE_THE_SDK)
def test_where_the_fold_departs_from_the_sdk(case):
    assert state_of(folded(case["frames"])) == {"parts": case["parts"], "metadata": case["metadata"]}


def test_the_cursor_counts_skipped_frames_too():
    assert folded([{"type": "text-end", "id": "orphan"}, {}, {"type": "start-step"}]).cursor == 3


def test_metadata_of_any_depth_merges_without_overflowing_the_stack():
    deep = {}
    for _ in range(5_000):
        deep = {"deep": deep}
    frame = {"type": "message-metadata", "messageMetadata": {"deep": deep, "model": "small"}}

    assert folded([frame, frame]).metadata["model"] == "small"


@pytest.mark.parametrize(("depth", "expected"), [(MAX_DEPTH, {"a": 1, "b": 2}), (MAX_DEPTH + 1, {"b": 2})])
def test_objects_in_metadata_are_merged_down_to_a_limit_and_past_it_replaced(depth, expected):
    def nested(value):
        return reduce(lambda deep, _: {"deep": deep}, range(depth), value)

    fold = folded({"type": "finish", "messageMetadata": nested(value)} for value in ({"a": 1}, {"b": 2}))

    assert fold.metadata == nested(expected)


def test_open_id_names_the_latest_open_part_of_its_kind():
    fold = folded({"type": "text-start", "id": part_id} for part_id in "abac")
    fold.apply({"type": "text-end", "id": "c"})
    assert (fold.open_id("text"), fold.open_id("reasoning")) == ("a", None)

    fold.extend([{"type": "reasoning-start", "id": "r"}, {"type": "text-end", "id": "a"}])
    assert (fold.open_id("text"), fold.open_id("reasoning")) == ("b", "r")


def test_closing_frames_leave_nothing_open_at_any_prefix(frames):
    for prefix in prefixes(frames):
        fold = folded(prefix)
        before = fold.parts

        fold.extend(fold.closing_frames("Stopped."))

        for old, new in zip(before, fold.parts, strict=True):
            assert not is_open(new)
            assert is_open(old) or new == old
        assert fold.closing_frames("Stopped.") == []


def test_the_sdk_accepts_the_closing_frames(frames, ask):
    frames = frames[:20]
    closing = folded(frames).closing_frames("Stopped.")

    refused = ask("sdkFold", frames + closing)["refused"]

    assert [position for position in refused if position >= len(frames)] == []


def test_parts_that_no_id_reaches_are_closed_by_a_frame_that_the_sdk_shows_nowhere():
    fold = folded([{"type": "text-start", "id": "t"}] * 2)

    assert fold.closing_frames("Stopped.") == [
        {"type": "text-end", "id": "t"},
        {"type": "data-close-stranded", "data": "Stopped.", "transient": True},
    ]


def test_the_closing_frame_of_a_static_call_does_not_call_it_dynamic():
    fold = folded([{"type": "tool-input-start", "toolCallId": "c", "toolName": "search"}])

    assert fold.closing_frames("Stopped.") == [
        {"type": "tool-output-error", "toolCallId": "c", "errorText": "Stopped."}
    ]


def test_closing_frames_stay_small_and_keep_what_was_streamed():
    long = "x" * 100_000
    fold = folded(
        [
            {"type": "text-start", "id": "t"},
            {"type": "text-delta", "id": "t", "delta": long},
            {"type": "reasoning-start", "id": "r"},
            {"type": "tool-input-start", "toolCallId": "c", "toolName": "search", "dynamic": True},
            {"type": "tool-input-delta", "toolCallId": "c", "inputTextDelta": '{"q": "' + long},
        ]
    )

    closing = fold.closing_frames("Stopped.")
    fold.extend(closing)

    assert closing == [
        {"type": "text-end", "id": "t"},
        {"type": "reasoning-end", "id": "r"},
        {"type": "tool-output-error", "toolCallId": "c", "errorText": "Stopped.", "dynamic": True},
    ]
    text, _, call = fold.parts
    assert (text["text"], call["input"]) == (long, {"q": long})
