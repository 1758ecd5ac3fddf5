import re

import pytest
from playwright.sync_api import expect

from conversations.models import Message

WITH_A_DOWNLOAD = 600  # seconds
FOR_A_PARAGRAPH = 600  # on a busy machine


@pytest.mark.timeout(WITH_A_DOWNLOAD + FOR_A_PARAGRAPH)
@pytest.mark.everything
def test_a_real_model_answers_across_a_reload(site, sign_in, ada):
    site.env["STEADYCHAT_MODEL"] = "local:HuggingFaceTB/SmolLM2-135M-Instruct"
    chat = sign_in(site.serve(), ada)
    chat.button("Connect a better one").click()
    expect(chat.page.get_by_role("dialog")).to_contain_text("STEADYCHAT_MODEL")
    chat.button("Close").click()

    chat.send("Write a paragraph about the city of Paris.")
    expect(chat.answers).to_contain_text(re.compile(r"\w+ \w+ "), timeout=WITH_A_DOWNLOAD * 1000)
    beginning = chat.answers.inner_text().split()[:2]
    chat.page.reload()

    expect(chat.button("Regenerate")).to_be_visible(timeout=FOR_A_PARAGRAPH * 1000)
    assert chat.answers.inner_text().split()[:2] == beginning
    expect(chat.answers).to_contain_text(re.compile("Paris|France|city", re.IGNORECASE))
    assert Message.objects.get(role="assistant").session.status == "complete"
