import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import AXE

ENDINGS = {
    "complete": lambda chat, call: call.finish(),
    "stopped": lambda chat, call: chat.button("Stop").click(),
    "failed": lambda chat, call: call.write(b"data: not JSON\n\n"),
}
# Only `setInterval`, which paces the text. The rest of the page needs its timers.
HOLD_THE_PACE = """() => {
    window.intervals = new Map();
    let count = 1e6;
    window.setInterval = (tick) => intervals.set(++count, tick) && count;
    window.clearInterval = (id) => intervals.delete(id);
}"""
NOTE_EVERY_TEXT = """(answer) => {
    window.texts = [];
    new MutationObserver(() => texts.push(answer.textContent))
        .observe(answer, { childList: true, characterData: true, subtree: true });
}"""
NOTE_NODES = """(answer) => {
    const walker = document.createTreeWalker(answer);
    window.nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
}"""
COLUMN_EDGES = "(rows) => rows.map((row) => Math.round(row.cells[1].getBoundingClientRect().left))"


def paint_once(chat):
    """Returns how much of the answer then shows."""
    chat.page.wait_for_function("() => intervals.size > 0")
    chat.page.evaluate("intervals.forEach((tick) => tick())")
    return len(chat.answers.text_content())


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_burst_is_painted_bit_by_bit_but_the_ending_shows_at_once(chat, ask, ending):
    call = ask()
    call.say("Start")
    expect(chat.answers).to_have_text("Start")
    chat.page.evaluate(HOLD_THE_PACE)

    call.say(burst := " word" * 200)
    lengths = [paint_once(chat) for _ in range(4)]
    ENDINGS[ending](chat, call)

    assert len("Start") < lengths[0] < lengths[1] < lengths[2] < lengths[3] < len(burst)
    chat.expect_finished("Start" + burst)


def test_unfinished_markdown_and_maths_never_show_their_marks(chat, ask):
    call = ask()
    call.say("Start")
    expect(chat.answers).to_have_text("Start")
    chat.answers.evaluate(NOTE_EVERY_TEXT)

    # Each piece stops inside a mark, and is painted before the next is sent.
    for word, piece in [
        ("one", "\n\n## one **"),
        ("three", "two**\n\n- [three"),
        ("four", "](https://example.org) four `"),
        ("five", "five` and $\\frac{a"),
        ("six", "}{b}$ six\n\n| seven | eight |\n|--"),
        ("nine", "|--|\n| *nine"),
        ("ten", "* | |\n\nten\n$$\nx^2\n- "),
        ("eleven", "y\n$$\n\n```\neleven\n``"),
    ]:
        call.say(piece)
        expect(chat.answers).to_contain_text(word)
    call.answer("`")

    expect(chat.button("Regenerate")).to_be_visible()
    expect(chat.answers.locator("math")).to_have_count(2)
    texts = chat.page.evaluate("texts")
    assert texts
    assert [text for text in texts if re.search(r"[#*`\[\]$\\|^-]", text)] == []


def test_finished_blocks_keep_their_nodes_and_a_selection_to_the_very_end(chat, ask):
    call = ask()
    call.say("Keep $x^2$.\n\n```python\nreturn 'this'\n```\n\n| a |\n|---|\n| b |\n\n- One\n- **Two**\n")
    for last_to_come in ("math", ".hljs-string", "li strong:text-is('Two')"):
        expect(chat.answers.locator(last_to_come)).to_be_visible()
    chat.answers.evaluate(NOTE_NODES)
    chat.answers.locator("pre").select_text()

    call.say("\n- Three, after a blank line\n\nAnd [a link][later].\n\nMore")
    expect(chat.answers).to_contain_text("More")
    call.answer(".\n\n[later]: https://example.org\n")

    expect(chat.button("Regenerate")).to_be_visible()
    expect(chat.answers.get_by_role("link")).to_have_text(["a link", "later", "https://example.org"])
    assert chat.page.evaluate("nodes.filter((node) => !node.isConnected).length") == 0
    assert chat.page.evaluate("getSelection().toString()").strip() == "return 'this'"


def roles_within(chat, role):
    """Of the children of each `role` in the reply, as Chromium tells them to a screen reader."""
    tree = chat.page.context.new_cdp_session(chat.page).send("Accessibility.getFullAXTree")["nodes"]
    nodes = {node["nodeId"]: node for node in tree}

    def role_of(node):
        return "generic" if node["ignored"] else node["role"]["value"]

    def children(node):
        for child in map(nodes.get, node["childIds"]):
            yield from children(child) if role_of(child) in {"generic", "rowgroup"} else [child]

    reply = [node for node in tree if role_of(node) == "article"][-1]
    return [list(map(role_of, children(node))) for node in children(reply) if role_of(node) == role]


def test_a_list_and_a_table_that_grow_long_keep_their_nodes_and_stay_one_of_each(chat, ask):
    items = [f"1. Item {number}\n" for number in range(120)]
    rows = [f"| {number} | Row {number} {'wide ' * (number // 20)}|\n" for number in range(120)]
    call = ask()
    for start, rest, last in [
        (items[:40], items[40:], "Item"),
        (["\n| a | b |\n|---|---|\n", *rows[:40]], rows[40:], "Row"),
    ]:
        call.say("".join(start))
        expect(chat.answers).to_contain_text(f"{last} 39")
        chat.answers.evaluate(NOTE_NODES)
        call.say("".join(rest))
        expect(chat.answers).to_contain_text(f"{last} 119")
        assert chat.page.evaluate("nodes.filter((node) => !node.isConnected).length") == 0
    call.finish()

    expect(chat.button("Regenerate")).to_be_visible()
    assert roles_within(chat, "list") == [["listitem"] * 120]
    assert roles_within(chat, "table") == [["row"] * 121]
    assert len(set(chat.answers.locator("tr").evaluate_all(COLUMN_EDGES))) == 1
    chat.page.evaluate(AXE.read_text())
    assert chat.answers.evaluate("async (answer) => (await axe.run(answer)).violations") == []


def test_the_least_scroll_up_stops_the_following_and_the_keyboard_resumes_it(chat, ask):
    call = ask()
    call.say("A paragraph.\n\n" * 60 + "The middle.")
    expect(chat.main.get_by_text("The middle.")).to_be_in_viewport()

    chat.main.hover()
    chat.page.mouse.wheel(0, -10)
    chat.button("Go to the latest message").press("Enter")
    expect(chat.main.locator(".scroller")).to_be_focused()
    call.say("\n\nA paragraph." * 30 + "\n\nThe end.")

    expect(chat.main.get_by_text("The end.")).to_be_in_viewport()
    expect(chat.button("Go to the latest message")).to_have_count(0)
