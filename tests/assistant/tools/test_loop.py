import pytest
from django.core.exceptions import ImproperlyConfigured

from assistant.history.refusals import REFUSED_RESULT
from assistant.models import Budget, ToolRun, Usage
from assistant.tools.registry import enabled
from assistant.tools.toolbox import CALLS_PER_STEP
from tests.assistant.chat_models import add_model
from tests.harness.client import calls_of, text_of
from tests.harness.waiting import eventually

SUM = ("calculator", {"expression": "1 + 1"})


def test_the_model_sees_each_result_in_its_own_step_and_usage_adds_up(client, provider):
    reply = client.send()
    (first := provider.next_call()).say("Let me see. ")
    first.call_tools(("calculator", {"expression": "6 * 7"}), ("current_time", ""))
    provider.next_call().call_tools(SUM)
    (last := provider.next_call()).answer("42.")

    message = client.ended(reply)

    assert {"calculator", "current_time", "task"} <= set(first.tools)
    assert [role for role, _ in last.messages] == ["user", "assistant", "tool", "tool", "assistant", "tool"]
    assert (last.results[0], last.results[2]) == ("42", "2")
    assert last.results[1].endswith("+00:00 (UTC)")
    assert (message["status"], text_of(message)) == ("complete", "Let me see. 42.")
    assert message["metadata"]["usage"] == {"inputTokens": 21, "outputTokens": 9}
    assert "continued" not in message["metadata"]


def test_a_function_is_described_by_its_types_and_its_docstring(client, provider):
    client.send()

    described = {tool["function"]["name"]: tool["function"] for tool in provider.next_call().body["tools"]}

    assert described["careful"]["description"] == "Has the defaults, so it needs approval."
    assert described["keyed"]["parameters"] == {
        "type": "object",
        "properties": {
            "path": {"type": "string"},
            "line": {"type": "string"},
            "hold": {"type": "boolean", "default": False},
        },
        "required": ["path", "line"],
        "additionalProperties": False,
    }


def test_the_calls_of_one_step_run_side_by_side(client, provider, notebook):
    client.send()
    provider.next_call().call_tools(*(notebook.call("write", line, hold=True) for line in "abc"))

    notebook.until_lines(3)
    notebook.release()

    assert provider.next_call().results == ["Wrote a", "Wrote b", "Wrote c"]


def test_whatever_goes_wrong_with_a_call_becomes_a_result_for_the_model(client, provider, caplog):
    cases = [
        (("act", '{"how": '), "not valid JSON"),
        (("act", "[1]"), "must be a JSON object"),
        (("act", '{"how": NaN}'), "no NaN"),
        (("act", '{"how":' + "[" * 5000 + "]" * 5000 + "}"), "nested over 64"),
        (("act", {"how": "x" * 600_000}), "over 256 KiB"),
        (("act", {"how": 3}), "Expected `str`, got `int`"),
        (("act", {}), "missing required field `how`"),
        (("careful", {"path": 1}), "do not fit"),
        (("missing", {}), "no such tool"),
        (("act", {"how": "refuse"}), "Not today."),
        (("act", {"how": "crash"}), "The tool failed with"),
        (("act", {"how": "exit"}), "The tool failed with"),
    ]
    reply = client.send()
    provider.next_call().call_tools(*(call for call, _ in cases))
    (last := provider.next_call()).answer("Sorry.")

    message = client.ended(reply)

    assert [
        said if words not in said else words for (_, words), said in zip(cases, last.results, strict=True)
    ] == [words for _, words in cases]
    assert (message["status"], {call["state"] for call in calls_of(message)}) == (
        "complete",
        {"output-error"},
    )
    assert "a-secret" not in str(message)


def test_a_result_is_text_and_is_cut_with_a_notice(client, provider):
    client.send()
    provider.next_call().call_tools(("act", {"how": "json"}), ("act", {"how": "long"}))

    assert provider.next_call().results == [
        '{"sum":[1,"\\u0000"]}',
        "x" * 20 + "\n\n[The result was cut here. It has 100 more characters.]",
    ]


def test_arguments_that_were_cut_off_by_a_length_limit_are_not_run(client, provider):
    client.send()
    (call := provider.next_call()).call_tools(("current_time", ""), finish=False)
    call.finish("length")

    assert "cut off" in provider.next_call().results[0]
    assert not ToolRun.objects.exists()


def test_a_tool_that_hangs_is_given_up_on_and_its_late_outcome_is_recorded(client, provider, notebook):
    reply = client.send()
    provider.next_call().call_tools(notebook.call("hasty", hold=True))
    (last := provider.next_call()).answer("It hung.")
    client.ended(reply)

    notebook.release()

    assert "did not finish in 0.2 seconds. Its outcome is unknown" in last.results[0]
    assert eventually(lambda: ToolRun.objects.get().result)["text"] == "Wrote once"


def test_a_stop_does_not_wait_for_a_tool_and_leaves_its_effect_on_record(client, provider, notebook):
    reply = client.send()
    provider.next_call().call_tools(notebook.call("write", hold=True))
    notebook.until_lines(1)
    assert ToolRun.objects.get().finished_at is None

    client.stop(reply)
    (call,) = calls_of(client.ended(reply))
    notebook.release()

    assert "outcome is unknown" in call["errorText"]
    assert eventually(lambda: ToolRun.objects.get().result)["text"] == "Wrote once"


def test_however_a_stop_races_with_a_tool_the_reply_tells_the_truth(client, provider, notebook):
    replies = {}
    for looks in range(12):
        reply = client.send()
        provider.next_call().call_tools(notebook.call("write", str(looks)))
        for _ in range(looks):
            client.message(reply)
        client.stop(reply)
        replies[str(looks)] = client.ended(reply)
        while not provider.unseen.empty():
            provider.next_call()

    recorded = {run.arguments["line"] for run in ToolRun.objects.all()}
    assert set(notebook.lines) <= recorded
    for line in notebook.lines:
        (call,) = calls_of(replies[line])
        assert call.get("output") == f"Wrote {line}" or "outcome is unknown" in call["errorText"]


def test_calls_past_the_limit_of_a_step_are_refused(client, provider):
    client.send()
    provider.next_call().call_tools(*[SUM] * (CALLS_PER_STEP + 1))

    *made, refused = provider.next_call().results

    assert (set(made), refused) == ({"2"}, "This call was not made: a step can make 32.")


@pytest.mark.parametrize("obeys", [True, False])
def test_after_its_last_step_the_model_is_made_to_answer(client, provider, settings, obeys):
    settings.MAX_STEPS = 2
    reply = client.send()
    provider.next_call().call_tools(SUM)
    provider.next_call().call_tools(SUM)
    last = provider.next_call()
    last.answer("Two.") if obeys else last.call_tools(SUM)

    message = client.ended(reply)

    assert (last.tools, last.messages[-1][0]) == ([], "user")
    assert (message["status"], message["metadata"]["limit"]) == ("complete" if obeys else "failed", "steps")
    assert ToolRun.objects.count() == 2


def test_a_budget_that_runs_out_between_steps_ends_the_reply(client, provider, ada):
    add_model(url=provider.url, calls_tools=True, input_price=10_000)
    Budget.objects.create(user=ada, monthly=50)
    reply = client.send(model="house:big")
    (call := provider.next_call()).call_tools(SUM, finish=False)
    call.finish("tool_calls", tokens=(5000, 1))

    assert client.ended(reply)["error"]["code"] == "over_budget"
    assert (len(provider.calls), Usage.objects.get().cost) == (1, 50 * 10**9)


def test_a_model_that_cannot_call_tools_is_offered_none_and_runs_none(client, provider):
    add_model(url=provider.url)
    client.send(model="house:big")
    (first := provider.next_call()).call_tools(SUM)

    assert (first.tools, provider.next_call().results) == ([], ["There is no such tool at present."])


@pytest.mark.parametrize("paths", [["no.such.tool"], ["math.pi"], ["task"] * 2])
def test_a_wrong_tool_setting_is_named(settings, paths):
    settings.TOOLS = paths

    with pytest.raises(ImproperlyConfigured, match="STEADYCHAT_TOOLS"):
        enabled()


def test_a_tool_that_breaks_in_its_check_or_returns_nonsense_fails_only_its_call(client, provider):
    reply = client.send()
    provider.next_call().call_tools(*[("paint", {"colour": {"name": name}}) for name in ("teal", "red")])

    assert client.until(reply, lambda message: message["error"] or provider.calls[1:])["error"] is None
    assert provider.next_call().results == [
        "The tool failed with KeyError.",
        "The tool failed with TypeError.",
    ]


@pytest.mark.parametrize("said", ["", "Let me see."])
def test_a_result_that_the_provider_refused_leaves_later_turns_and_the_question_stays(client, provider, said):
    reply = client.send("What is there?")
    (first := provider.next_call()).say(said)
    first.call_tools(("act", {"how": "cite"}))
    provider.next_call().refuse(400, "Your input was flagged")
    client.ended(reply)

    client.send("And now?", reply["conversation"])

    call = provider.next_call()
    assert (call.messages[0], call.results) == (("user", "What is there?"), [REFUSED_RESULT])


def test_a_server_that_takes_no_tools_is_asked_again_without_them_or_their_traces(client, provider):
    reply = client.send("Sum?")
    provider.next_call().call_tools(("calculator", {"expression": "6*7"}))
    provider.next_call().answer("It is a lot.")
    client.ended(reply)

    reply = client.send("Sure?", reply["conversation"])
    provider.next_call().refuse(400, "registry.ollama.ai/library/gemma3 does not support tools")
    assert client.until(reply, lambda message: message["error"] or provider.calls[3:])["error"] is None
    (plain := provider.next_call()).answer("Yes.")

    assert client.ended(reply)["status"] == "complete"
    assert ("tools" in plain.body, "tool_calls" in str(plain.body)) == (False, False)
    assert [role for role, _ in plain.messages] == ["user", "assistant"] * 2 + ["user"]
    assert ("6*7" in plain.messages[1][1], "42" in plain.messages[2][1]) == (True, True)


def test_a_server_that_wants_no_user_straight_after_a_result_gets_a_line_between(client, provider, settings):
    settings.MAX_STEPS = 1
    reply = client.send()
    provider.next_call().call_tools(SUM)
    provider.next_call().refuse(400, "Unexpected role 'user' after role 'tool'")

    assert client.until(reply, lambda message: message["error"] or provider.calls[2:])["error"] is None
    assert [role for role, _ in provider.next_call().messages][-3:] == ["tool", "assistant", "user"]
