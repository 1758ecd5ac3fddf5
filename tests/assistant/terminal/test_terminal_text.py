import io
import random
import re

import pytest
from django.core.management import CommandError

from assistant.terminal.outcome import Outcome, check_writable, shortfall_of
from assistant.terminal.plain import PlainPieces, spelled_out
from assistant.terminal.prompt import read_prompt
from conversations.models import MESSAGE_BYTES
from streams.fold import Fold


def printed(pieces):
    text = PlainPieces()
    return "".join(map(text.add, pieces)) + text.rest()


@pytest.fixture
def pipe_in(monkeypatch, tmp_path):
    def pipe_in(data):
        (path := tmp_path / "input").write_bytes(data)
        files.append(io.TextIOWrapper(path.open("rb")))
        monkeypatch.setattr("sys.stdin", files[-1])

    files = []
    yield pipe_in
    for file in files:
        file.close()


def test_control_sequences_go_whole_wherever_they_are_split():
    text = "a\x1b[31mb\x1b]52;c;aGk=\x07c\x1b]0;title\x1b\\d\x9b2Je\x1bc\r\x08\té👩‍🔬\n"
    assert {printed([text[:at], text[at:]]) for at in range(len(text))} == {"abcde\té👩‍🔬\n"}
    assert printed(text) == "abcde\té👩‍🔬\n"


def test_no_control_character_is_ever_printed():
    chance = random.Random(8)
    for _ in range(2000):
        pieces = ["".join(chance.choices("\x1b\x1b[]P\\0;m\x07\x9b\x9d\r a", k=4)) for _ in range(4)]
        assert not re.search("[\0-\x1f\x7f-\x9f]", printed(pieces))


def test_what_is_approved_hides_nothing():
    assert spelled_out("é\u202e\x9b\n") == "é\\u202e\\x9b\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("arguments", [[], ["-"], ["Translate", "this"], ["Translate this", "-"]])
def test_the_prompt_is_the_arguments_and_then_the_input(pipe_in, encoding, arguments):
    pipe_in("Un café,\r\ntrès léger, à côté\r\n".encode(encoding))
    lead = "" if arguments in ([], ["-"]) else "Translate this\n\n"
    assert read_prompt(arguments) == f"{lead}Un café,\ntrès léger, à côté"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b" \n", "empty"), (b"a" * (MESSAGE_BYTES + 1), "1 MiB"), (bytes(range(1, 32)) * 9, "not text")],
    ids=["empty", "long", "binary"],
)
def test_a_prompt_that_cannot_be_sent_is_refused(pipe_in, data, cause):
    pipe_in(data)
    with pytest.raises(CommandError, match=cause):
        read_prompt([])


def test_checking_the_output_changes_nothing(tmp_path):
    (old := tmp_path / "old.md").write_text("Kept")
    check_writable(old)
    check_writable(tmp_path / "new.md")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["Kept"]


def test_a_reply_cut_off_at_the_length_limit_is_marked():
    outcome = Outcome(Fold(), shortfall_of({"type": "finish", "finishReason": "length"}))
    assert outcome.markdown.startswith("# Partial")
    assert "length limit" in outcome.markdown
