from conversations.models import Message
from conversations.replies import reply_ended
from tests.conversations.search.writing import search
from tests.conversations.writing import text


def test_the_word_that_opens_a_later_part_of_a_reply_is_found(owner):
    reply, parts = owner.send()["id"], [text("Let me look"), {"type": "step-start"}, text("Quince it is")]
    Message.objects.filter(pk=reply).update(parts=parts)

    reply_ended(reply, parts)

    [hit] = search(owner, "quince")
    assert (hit["snippet"], hit["matches"]) == ("Let me look Quince it is", [[12, 18]])
