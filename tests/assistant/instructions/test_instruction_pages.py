from accounts.models import User
from assistant.actions.instructions import update_assistant
from assistant.catalog.available import from_row
from assistant.models import INSTRUCTIONS_CHARACTERS, Preferences, SavedAssistant
from tests.assistant.chat_models import add_model

INSTRUCTIONS = "/settings/instructions/"
LIST = "/settings/assistants/"


def test_the_pages_need_a_sign_in(client, critic):
    for path in INSTRUCTIONS, LIST, f"{LIST}new/", f"{LIST}{critic.pk}/", f"{LIST}{critic.pk}/delete/":
        assert client.get(path).url.endswith(f"?next={path}")


def test_a_line_break_counts_once_and_what_is_too_long_stays_in_the_form(client, ada):
    client.force_login(ada)
    longest = "x\n" * (INSTRUCTIONS_CHARACTERS // 2 - 1) + "xx"

    client.post(INSTRUCTIONS, {"instructions": longest.replace("\n", "\r\n")})
    refusal = client.post(INSTRUCTIONS, {"instructions": f"{longest}y", "recall": "on"}).text

    assert "at most 20000 characters" in refusal
    assert f"{longest}y" in refusal
    assert Preferences.objects.values_list("instructions", "recall").get() == (longest, False)


def test_an_actions_refusal_is_shown_with_what_was_typed(client, critic, ada):
    client.force_login(ada)
    User.objects.filter(pk=ada.pk).update(legal_hold=True)

    for path, fields, reason in [
        ("new/", {"model": "house:gone"}, "This model is not on offer"),
        ("new/", {"group": "Board"}, "You are in no group"),
        (f"{critic.pk}/", {}, "a legal hold keeps it"),
    ]:
        page = client.post(LIST + path, {"name": "Fan", "instructions": "Praise it all.", **fields}).text
        assert reason in page
        assert "Praise it all." in page
    assert "a legal hold keeps it" in client.post(f"{LIST}{critic.pk}/delete/").text
    assert SavedAssistant.objects.get().name == "Critic"


def test_a_member_reads_it_as_text_and_an_outsider_finds_nothing(client, critic, ada, bob, eve):
    update_assistant(ada, critic.pk, name="<i>Critic", instructions="<i>Find faults.")
    path = f"{LIST}{critic.pk}/"
    client.force_login(bob)

    page = client.post(path, {"name": "Mine", "instructions": "Mine."}).text

    assert "&lt;i&gt;Find faults." in page
    assert "<i>" not in page + client.get(LIST).text
    assert client.post(f"{path}delete/").status_code == 404
    client.force_login(eve)
    assert client.get(path).status_code == 404
    assert SavedAssistant.objects.get().name == "<i>Critic"


def test_the_owner_is_told_when_its_model_is_withdrawn(client, critic, ada):
    model = add_model()
    update_assistant(ada, critic.pk, model="house:big")
    client.force_login(ada)
    selected = f'<option value="{from_row(model).key}" selected>'
    assert f"{selected}big (house)" in client.get(f"{LIST}{critic.pk}/").text

    model.delete()

    assert "Its model is not on offer to you" in client.get(LIST).text
    assert f"{selected}A model that is not on offer" in client.get(f"{LIST}{critic.pk}/").text
