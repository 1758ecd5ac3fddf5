import pytest
from playwright.sync_api import expect

from tests.assistant.tools import samples
from tests.browser.axe import audit
from tests.browser.test_accessibility import LIVE_REGIONS
from tests.harness.provider import chunk
from tests.toolkit.test_tasks import task


@pytest.fixture
def server(site):
    site.env["STEADYCHAT_TOOLS"] = ",".join(["task", *samples.PATHS])
    return site.serve()


@pytest.fixture
def notebook(tmp_path):
    yield (notebook := samples.Notebook(tmp_path))
    notebook.release()


def rows_of(chat):
    return chat.main.locator(".tool-call summary")


def test_a_call_shows_its_state_and_opens_to_its_input_and_result_as_text(
    chat, ask, provider, notebook, page
):
    def go_on(arguments):
        call.write(chunk(tool_calls=[{"index": 0, "function": {"arguments": arguments}}]))

    rows, line = rows_of(chat), "<b>" + "x" * 200_000 + "END"
    given, result = (page.get_by_role("figure", name=name) for name in ("Input", "Result"))
    (call := ask()).call_tools(("write", f'{{"path": "{notebook.path}", "line": "'), finish=False)
    expect(rows).to_have_text("write · Preparing…")
    expect(given).to_have_count(0)
    rows.press("Enter")
    expect(given).to_contain_text(str(notebook.path))
    go_on(line)
    expect(given).to_contain_text("xEND")
    assert len(given.text_content()) < 3000

    go_on('", "hold": true}')
    call.finish("tool_calls")
    expect(rows).to_have_text("write · Running…")
    notebook.release()
    expect(result).to_contain_text("Wrote <b>xxx")
    expect(chat.replies).to_contain_text("Waiting for the model…")
    expect(given).not_to_contain_text("END")
    given.get_by_role("button", name="Show all").click()
    assert line in given.text_content()
    given.get_by_role("button", name="Show less").click()

    provider.next_call().call_tools(("act", {"how": "refuse"}))
    provider.next_call().answer("Written.")
    chat.expect_finished("Written.")
    expect(rows).to_have_text(["write · Done", "act · Failed"])
    rows.last.click()
    expect(page.get_by_role("figure", name="Error")).to_contain_text("Not today.")
    audit(page)


def test_an_approval_outlasts_a_reload_and_a_restart_and_only_the_asker_answers_it(
    chat, ask, provider, notebook, page, site, server, phone, sign_in_apart, bob
):
    call = ask("Note this")
    chat.composer.fill("A draft")
    call.call_tools(notebook.call("careful", "a\u202eb\u200b"), notebook.call("careful", "other"))
    requests = page.get_by_role("group", name="Allow “careful” to run")
    expect(requests.first).to_contain_text(r'"line": "a\u202eb\u200b"')
    expect(page.locator(LIVE_REGIONS)).to_have_text(["The reply needs approval"])
    expect(chat.replies).to_have_attribute("aria-busy", "false")
    expect(chat.composer).to_be_focused()
    audit(page)

    phone.share(phone.listing("/api/conversations/")[0]["id"], bob, "editor")
    bobs = sign_in_apart(server, bob)
    expect(bobs.sidebar.get_by_role("img", name="Needs approval")).to_be_visible()
    bobs.sidebar.get_by_role("link", name="Note this").click()
    expect(bobs.main.get_by_role("group", name="Waiting for ada")).to_have_count(2)
    expect(bobs.button("Allow")).to_have_count(0)

    server.kill()
    expect(chat.main).to_contain_text("Reconnecting…")
    chat.button("Allow").first.click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    site.serve(port=server.port)
    page.reload()
    expect(chat.sidebar.get_by_role("img", name="Needs approval")).to_be_visible()
    chat.button("Allow").first.press("Enter")
    expect(rows_of(chat).first).to_be_focused()
    for each in (chat, bobs):
        expect(rows_of(each)).to_have_text(["careful · Allowed", "careful · Waiting for approval"])

    requests.get_by_label("Reason for denying").fill("Once will do")
    chat.button("Deny").click()
    call = provider.next_call()
    for each in (chat, bobs):
        expect(rows_of(each)).to_have_text(["careful · Done", "careful · Not allowed"])
        expect(each.page.locator(LIVE_REGIONS)).to_have_text(["Replying"])
        expect(each.sidebar.get_by_role("img", name="Replying")).to_be_visible()
    assert "Once will do" in call.results[1]
    assert notebook.lines == ["a\u202eb\u200b"]
    call.answer("Noted.")
    bobs.expect_finished("Noted.")


def test_a_stop_or_a_new_message_ends_the_wait_and_a_late_answer_is_told_so(
    chat, ask, provider, notebook, page
):
    ask().call_tools(notebook.call("careful"))
    chat.button("Allow").dispatch_event("click", {"detail": 2})  # the end of a double click elsewhere
    chat.button("Stop").click()
    expect(chat.replies).to_contain_text("Stopped.")

    ask("Again").call_tools(notebook.call("careful"))
    expect(chat.button("Allow")).to_be_visible()
    ask("Never mind").call_tools(notebook.call("careful"))
    expect(rows_of(chat)).to_have_text([*["careful · Not allowed"] * 2, "careful · Waiting for approval"])

    held, other = [], chat.in_another_tab()
    page.route("**/approvals/", lambda route: held.append(route))
    chat.button("Allow").click()
    other.button("Deny").click()
    provider.next_call().answer("As you wish.")
    chat.expect_finished("As you wish.")
    held[0].continue_()
    expect(page.get_by_role("alert")).to_contain_text("a different answer already")
    assert notebook.lines == []


def test_sub_agents_open_live_two_deep_heal_and_have_a_stop_of_their_own(chat, ask, provider, page):
    rows, inside = rows_of(chat), page.get_by_role("article", name="Sub-agent’s reply")
    ask().call_tools(task("Outer"))
    (child := provider.next_call()).say("A lead.")
    expect(rows).to_have_text("Sub-agent: Research · Running…")
    rows.click()
    expect(page.get_by_role("figure", name="Task")).to_contain_text("Outer")
    expect(inside).to_contain_text("A lead.")

    child.call_tools(task("Inner"))
    (grandchild := provider.next_call()).say("Half")
    rows.nth(1).click()
    innermost = inside.nth(1)
    expect(innermost).to_contain_text("Half")
    page.context.set_offline(True)
    expect(chat.main).to_contain_text("Reconnecting…")
    grandchild.say(" a finding")
    page.context.set_offline(False)
    expect(innermost.locator(".markdown")).to_have_text("Half a finding")
    audit(page)

    innermost.get_by_role("button", name="Stop this sub-agent").click()
    expect(innermost.locator(".note")).to_have_text("Stopped.")
    provider.next_call().answer("The findings.")
    provider.next_call().answer("All done.")
    chat.expect_finished("All done.")

    page.reload()
    rows.click()
    expect(inside.locator(".markdown")).to_have_text(["A lead.", "The findings."])


def test_the_view_follows_to_an_exact_request_after_one_line_closes_and_another_opens(
    chat, ask, provider, page
):
    page.set_viewport_size({"width": 390, "height": 600})
    ask("Pay\n" * 40).call_tools(("act", {"how": "long"}), ("act", {"how": "cite"}))
    call = provider.next_call()
    rows_of(chat).first.click()
    expect(page.get_by_role("figure", name="Result")).to_be_in_viewport()

    page.evaluate(
        """async () => {
          const frame = () => new Promise(requestAnimationFrame);
          const [first, second] = document.querySelectorAll(".tool-call details");
          await frame();
          await frame();
          first.open = false;
          first.offsetHeight;
          second.open = true;
          second.style.paddingBottom = "20px";
          await frame();
        }"""
    )
    call.call_tools(("pay", {"accounts": [2**53 + 1] * 20}))

    expect(page.get_by_role("group", name="Allow “pay”")).to_contain_text("9007199254740993")
    expect(chat.button("Allow")).to_be_in_viewport()
