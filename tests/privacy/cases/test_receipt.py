from conversations.models import Link
from privacy.audit import COMMAND
from privacy.erasure.account import erase_user
from privacy.models import ReadingPermit
from tests.privacy.everything import conversation_of, exchange, say


def test_an_address_that_is_left_behind_a_public_link_is_pointed_out_at_each_step(officer, ada):
    chat = conversation_of(ada)
    exchange(ada, chat, "Customer Quokka is late", "Oh dear")
    address = exchange(ada, chat, "He lives at Elm St 5", "Noted")
    assert "Has an open public link" not in officer.search("Quokka").text
    Link.objects.create(conversation_id=chat, creator=ada, message=address.reply, digest="d")

    assert "Has an open public link" in officer.tick().text
    confirmation = officer.get("erase/").text
    assert "2 nearby or related items are not ticked" in confirmation
    assert "1 open public link" in confirmation
    officer.carry_out("erase")

    for page in (officer.get("receipt/").text, officer.post("receipt/").text):
        said = ("Verified for the names only", "2 nearby messages were not ticked", "1 open public link")
        assert [each for each in said if each not in page] == []


def test_closing_leaves_a_receipt_verified_and_the_stated_reason_readable(officer, ada):
    ReadingPermit.objects.update(reason="Quokka wrote to us")
    say(ada, conversation_of(ada, title="Work"), "Quokka")
    officer.search("Quokka")
    verified = officer.carry_out("erase")
    assert (verified.is_verified, ReadingPermit.objects.get().reason) == (True, "Quokka wrote to us")

    assert officer.post("receipt/").context["receipt"] == verified
    assert ReadingPermit.objects.get().reason == "██████ wrote to us"


def test_the_reason_for_a_case_outlasts_a_user_whose_chat_it_read(officer, ada):
    ReadingPermit.objects.update(reason="Quokka complained of Ada")
    say(ada, conversation_of(ada, title="Work"), "Quokka")
    officer.search("Quokka")

    erase_user(ada.pk, COMMAND)

    assert ReadingPermit.objects.get().reason == "Quokka complained of ███"
