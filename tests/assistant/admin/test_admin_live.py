from django.contrib.auth.models import Permission
from django.test import Client as Browser

from tests.harness.client import Client, text_of

PAGE = "/admin/assistant/livereply/"


def test_staff_see_live_replies_without_their_words_and_may_stop_them(engine, provider, ada, make_user):
    client, officer = Client(ada), make_user("officer", is_staff=True)
    over = client.send()
    provider.next_call().answer("Done.")
    client.ended(over)
    live = client.send("A private question")
    provider.next_call().say("A private answer")
    client.until_text(live, "A private answer")
    (browser := Browser()).force_login(officer)
    stop = {"action": "stop", "_selected_action": live["id"]}
    assert browser.get(PAGE).status_code == 403

    officer.user_permissions.add(Permission.objects.get(codename="view_livereply"))
    page = browser.get(PAGE).content.decode()
    browser.post(PAGE, stop)
    assert (live["id"] in page, "ada" in page, over["id"] in page, "private" in page) == (
        True,
        True,
        False,
        False,
    )
    assert client.message(live)["status"] == "streaming"

    officer.user_permissions.add(Permission.objects.get(codename="stop_livereply"))
    browser.post(PAGE, stop)
    message = client.ended(live)
    assert (message["status"], text_of(message)) == ("canceled", "A private answer")
