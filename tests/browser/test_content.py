from playwright.sync_api import expect

from tests.browser.first_load import SCRIPT_BYTES, SCRIPT_BYTES_LIMIT

HEBREW = "שלום עולם"


def test_the_first_load_is_small_and_highlighting_and_maths_come_on_need(chat, ask):
    scripts = []
    chat.page.on("request", lambda request: scripts.append(request.url))
    ask().answer("Plain **words** for $5 and $10 each.")
    chat.expect_finished("Plain words for $5 and $10 each.")
    assert 0 < chat.page.evaluate(SCRIPT_BYTES) < SCRIPT_BYTES_LIMIT
    assert [url for url in scripts if url.endswith(".js")] == []

    ask().answer("$x$\n\n```python\nreturn 1\n```")

    expect(chat.answers.locator("math, .hljs-keyword")).to_have_count(2)
    assert chat.page.evaluate(SCRIPT_BYTES) > SCRIPT_BYTES_LIMIT


def test_maths_is_typeset_within_the_csp_and_what_cannot_be_stays_text(chat, ask):
    good = [r"$a_1$", r"\(\pmb{b}\)", r"$$\boxed{\frac c d}$$", r"\[\color{red} e \label{app}\]"]
    bad = [
        r"$\frac{a$",
        r"$\href{https://example.org}{a}$",
        r"$\includegraphics{https://example.org/a.png}$",
        r"$\def\a{\a\a}\a$",
        r"$$\begin{alignat}{999999999} a \end{alignat}$$",
        "$" + r"\sqrt{" * 400 + "a" + "}" * 400 + "$",
        "$$" + "a+" * 5000 + "a$$",
    ]

    ask().answer("\n\n".join(good + bad))

    expect(chat.answers.locator(".tex")).to_have_text(bad)
    expect(chat.answers.locator("math")).to_have_count(4)
    expect(chat.answers.locator("math[display=block]")).to_have_count(2)
    expect(chat.answers.locator("a, img, [id]")).to_have_count(0)


def test_long_formulas_and_list_numbers_stay_on_a_phone_and_no_sign_is_lost(chat, ask):
    chat.page.set_viewport_size({"width": 390, "height": 844})
    terms = " + ".join(f"a_{{{number}}}" for number in range(30))

    ask().answer(rf"So ${terms}$ and $\frac{{{terms}}}{{2}}$." + "\n\n$5% + 7$ &copy; &notes;\n\n2031. Then")

    expect(chat.answers.locator("math")).to_have_count(3)
    expect(chat.answers.locator("> p").last).to_have_text("5%+7 © &notes;")
    expect(chat.answers.locator("li")).to_have_attribute("value", "2031")
    page = chat.answers.bounding_box()
    assert chat.answers.evaluate("(answer) => answer.scrollWidth") <= page["width"] + 2
    assert chat.answers.locator("li").bounding_box()["x"] - page["x"] > 40
    overflows = "(formulas) => formulas.map((one) => one.scrollWidth > one.clientWidth)"
    assert chat.answers.locator(".maths").evaluate_all(overflows) == [False, True, False]


def test_script_letters_differ_from_calligraphic_ones_and_comments_are_hidden(chat, ask):
    ask().answer("$\\mathcal{L}$\n\n$\\mathscr{L}$\n\n$$\n% the area\nA = 5%\n$$")

    expect(chat.answers.locator("math[display=block]")).to_have_text("A=5%")
    chat.page.evaluate("document.fonts.ready")
    widths = "(letters) => letters.map((one) => one.getBoundingClientRect().width)"
    calligraphic, script = chat.answers.locator("p mi").evaluate_all(widths)[:2]
    assert calligraphic != script


def test_maths_and_code_can_still_be_read_when_their_scripts_do_not_come(chat, ask):
    chat.page.route("**/chunks/*", lambda route: route.abort())

    ask().answer("So $x^2$.\n\n```python\nreturn 1\n```")

    expect(chat.answers.locator("p, pre")).to_have_text(["So $x^2$.", "return 1"])


def test_each_block_runs_in_the_direction_of_its_own_text(chat, ask):
    ask().answer(
        f"`code` {HEBREW}\n\nEnglish\n\n- {HEBREW}\n- English\n\n> {HEBREW}\n\n| {HEBREW} |\n|---|\n| a |"
    )

    expect(chat.button("Regenerate")).to_be_visible()
    blocks = chat.answers.locator("> p, li, blockquote, table")
    directions = blocks.evaluate_all("(blocks) => blocks.map((block) => getComputedStyle(block).direction)")
    assert directions == ["rtl", "ltr", "rtl", "ltr", "rtl", "rtl"]


def test_reasoning_is_folded_a_table_is_a_table_and_the_copy_is_markdown(chat, ask):
    chat.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    table = "| Name | Size |\n|---|--:|\n| **a** | $x$ |"
    call = ask()
    call.think("Let me see.")
    call.answer(table)
    expect(chat.answers.get_by_role("columnheader")).to_have_text(["Name", "Size"])
    expect(chat.replies.get_by_text("Let me see.")).to_be_hidden()

    chat.replies.get_by_text("Reasoning", exact=True).click()
    chat.button("Copy as Markdown").click()

    expect(chat.replies.get_by_text("Let me see.")).to_be_visible()
    expect(chat.button("Copied")).to_be_visible()
    assert chat.page.evaluate("navigator.clipboard.readText()") == table


def test_very_long_blocks_are_whole_and_a_flood_of_marks_does_not_hang_the_page(chat, ask):
    code = "".join(f"x = '{number}'\n" for number in range(2000))
    floods = [">" * 10_000 + " a", "- " * 5000 + "a", "*a " * 3000, "[" * 10_000, "*" * 10_000 + "a"]

    ask().answer("\n\nBetween.\n\n".join([f"```python\n{code}```", *floods, "The end."]))

    expect(chat.answers.locator("> p").last).to_have_text("The end.")
    expect(chat.answers.locator(".hljs-string")).to_have_count(2000)
    assert chat.answers.locator("pre").inner_text() == code.strip()
    chat.answers.locator("pre").select_text()
    assert chat.page.evaluate("getSelection().toString()") == code.strip()
