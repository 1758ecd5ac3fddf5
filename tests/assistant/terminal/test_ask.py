import os
import pty
import select
import signal
import subprocess
import sys
from subprocess import PIPE

import pytest

from assistant.terminal.consent import NO_TERMINAL
from assistant.turn.limits import PARTIAL_HEADING
from conversations.models import Conversation
from streams.models import StreamSession
from tests.harness.client import Client
from tests.harness.freezing import freeze_between_writes
from tests.harness.site import ROOT
from tests.harness.waiting import PATIENCE

ON_TERMINAL = "import os, sys; os.open(sys.argv[1], os.O_RDWR); os.execv(sys.argv[2], sys.argv[2:])"


@pytest.fixture
def ask(site, ada):
    """Starts the command in a session of its own, so that it never finds the terminal of the tests."""
    site.env |= {"PYTHONPATH": str(ROOT), "STEADYCHAT_TOOLS": "task,tests.assistant.tools.samples.careful"}
    started = []

    def ask(*arguments, terminal=None, stdin=subprocess.DEVNULL):
        command = [*site.program, "ask", "--user", "ada", "--output", "out.md", *arguments]
        command = [sys.executable, "-c", ON_TERMINAL, terminal, *command] if terminal else command
        pipes = {"stdin": stdin, "stdout": PIPE, "stderr": PIPE}
        started.append(
            subprocess.Popen(command, env=site.env, cwd=site.folder, start_new_session=True, **pipes)
        )
        return started[-1]

    yield ask
    for process in started:
        with process:
            process.kill()


def until(descriptor, text):
    seen = b""
    while text.encode() not in seen:
        assert select.select([descriptor], [], [], PATIENCE)[0], seen
        piece = os.read(descriptor, 4096)
        assert piece, seen
        seen += piece
    return seen.decode()


def ended(process):
    out, err = process.communicate(timeout=PATIENCE)
    return process.returncode, out.decode(), err.decode().splitlines()


def test_it_streams_runs_its_sub_agents_and_claims_no_other_reply(ask, provider, ada, tmp_path):
    other = Client(ada).send("Someone else's turn")
    (piped := tmp_path / "input").write_text("café", encoding="utf-16")
    with piped.open("rb") as stdin:
        process = ask("Explain", stdin=stdin)

    (call := provider.next_call()).say("Let me \x1b[2Jsee.")
    assert until(process.stdout.fileno(), "see.") == "Let me see."
    careful = {"path": str(tmp_path / "effect"), "line": "x"}
    call.call_tools(("task", {"title": "Dig\x1b]0;x\x07", "prompt": "Dig"}), ("careful", careful))
    provider.next_call().answer("Found.")
    (last := provider.next_call()).answer("Coffee.")
    code, out, notes = ended(process)

    assert (code, out, call.messages[-1][1]) == (0, "\n\nCoffee.\n", "Explain\n\ncafé")
    assert [note.partition(": {")[0] for note in notes] == [
        "Sub-agent (Dig): started",
        "Tool careful",
        "Sub-agent (Dig): ended",
        "Tool careful needs approval, and there is no terminal to ask on.",
        "Tool careful: denied",
    ]
    assert NO_TERMINAL in last.results[1]
    assert not (tmp_path / "effect").exists()
    assert (tmp_path / "out.md").read_text() == "Let me see.\n\nCoffee.\n"
    assert StreamSession.objects.get(pk=other["id"]).status == "queued"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, "closed pipe"])
def test_an_interruption_is_a_stop_and_the_file_keeps_what_there_was(ask, provider, tmp_path, how):
    process = ask("Hello")
    (call := provider.next_call()).say("Half")
    until(process.stdout.fileno(), "Half")

    if how == "closed pipe":
        process.stdout.close()
        call.say(" ")
    else:
        process.send_signal(how)

    assert (process.wait(PATIENCE), process.stderr.read()) == (1, b"The reply was stopped.\n")
    assert (
        tmp_path / "out.md"
    ).read_text().strip() == f"# {PARTIAL_HEADING}\n\n> The reply was stopped.\n\nHalf"
    assert StreamSession.objects.get().status == "canceled"


def test_past_its_budget_the_unfinished_text_is_kept_under_the_heading(ask, provider, tmp_path):
    process = ask("--budget", "3", "Hello")
    provider.next_call().say("Half")
    provider.next_call().refuse(400)
    code, out, notes = ended(process)

    assert (code, out, notes[-1]) == (
        1,
        "Half\n",
        "The time for this reply ran out before it could conclude.",
    )
    assert (tmp_path / "out.md").read_text() == f"# {PARTIAL_HEADING}\n\n> {notes[-1]}\n\nHalf\n"


def test_approvals_are_asked_on_the_terminal_or_answered_elsewhere(ask, provider, ada, tmp_path):
    keyboard, terminal = pty.openpty()
    process, effect, client = ask("Hello", terminal=os.ttyname(terminal)), tmp_path / "effect", Client(ada)
    provider.next_call().call_tools(*[("careful", {"path": str(effect), "line": line}) for line in "abc"])

    assert '"line": "a"' in until(keyboard, "[y/N]")
    reply = {"id": str(StreamSession.objects.get().pk)}
    client.approve(reply, client.waiting(reply)[0], approved=False)
    for line, answer in [("b", b"y\n"), ("c", b"\n")]:
        assert f'"line": "{line}"' in until(keyboard, "[y/N]")
        os.write(keyboard, answer)
    provider.next_call().answer("Done.")

    assert (ended(process)[:2], effect.read_text()) == ((0, "Done.\n"), "b\n")
    os.close(keyboard)
    os.close(terminal)


def test_it_reads_on_when_a_server_has_the_reply(ask, provider, engine, settings):
    settings.TOOLS = []
    process = ask("Hello")
    provider.next_call().say("One")
    until(process.stdout.fileno(), "One")
    if "task" in provider.calls[0].tools:  # the command won the claim, so let its lease run out
        freeze_between_writes(process)
        StreamSession.objects.update(lease_expires_at="2000-01-01T00:00Z")
        provider.next_call()
        process.send_signal(signal.SIGCONT)
    provider.calls[-1].answer(", two")

    assert not provider.calls[-1].tools
    assert ended(process)[:2] == (0, ", two\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--output", "missing/out.md"], "missing/out.md cannot be written: No such file or directory."),
        (["--model", "other"], "This model is not on offer to you. Pick another."),
        (["--budget", "nan"], "The budget must be over 0 and at most 3500 seconds."),
    ],
)
def test_a_refusal_is_one_sentence_and_leaves_nothing(ask, tmp_path, arguments, cause):
    assert ended(ask(*arguments, "Hello")) == (1, "", [cause])
    assert not Conversation.objects.exists()
    assert not (tmp_path / "out.md").exists()
