"""What the model is told."""

from tests.harness.client import Client


def test_the_model_gets_the_text_of_one_branch_without_its_reasoning(server, provider, ada):
    client = Client(ada, server)
    first, call = client.send("One"), provider.next_call()
    conversation = first["conversation"]
    client.send("Two", conversation)  # it waits its turn, and then sees the whole of the first answer
    call.think("Hmm")
    call.answer("Uno")

    call = provider.next_call()
    call.answer("Dos")
    assert call.messages == [("user", "One"), ("assistant", "Uno"), ("user", "Two")]

    client.send("Two, reworded", conversation, parent=first["id"])
    call = provider.next_call()
    call.answer("Dos")
    assert call.messages == [("user", "One"), ("assistant", "Uno"), ("user", "Two, reworded")]

    client.succeed("POST", f"/api/messages/{first['id']}/regenerate/")
    assert provider.next_call().messages == [("user", "One")]


def test_a_stopped_reply_counts_as_far_as_it_got_and_an_empty_one_not_at_all(server, provider, ada):
    client = Client(ada, server)
    stopped = client.send("One")
    provider.next_call().say("Un")
    client.until_text(stopped, "Un")
    client.stop(stopped)
    client.send("Two", stopped["conversation"])
    provider.next_call().refuse(400)

    client.send("Three", stopped["conversation"])

    assert provider.next_call().messages == [("user", "One"), ("assistant", "Un"), ("user", "Two\n\nThree")]
