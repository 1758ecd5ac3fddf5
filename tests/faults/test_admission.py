from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from conversations.models import Message
from tests.harness.client import Client, text_of


@pytest.mark.parametrize(
    ("setting", "refusal", "users", "conversations"),
    [
        ("STEADYCHAT_MAX_REPLIES_PER_USER", 429, 1, 12),
        ("STEADYCHAT_MAX_REPLIES_PER_CONVERSATION", 429, 12, 1),
        ("STEADYCHAT_MAX_QUEUED", 503, 12, 12),
    ],
)
def test_limits_are_exact_under_concurrent_sends_to_two_processes(
    site, make_user, setting, refusal, users, conversations
):
    site.env[setting] = "3"
    servers = [site.serve("--no-worker") for _ in range(2)]
    people = [make_user(f"user{number}") for number in range(users)]
    clients = [Client(people[number % users], servers[number % 2]) for number in range(12)]
    places = [client.conversation() for client in clients[:conversations]]
    for guest in people[conversations:]:
        clients[0].share(places[0], guest, "editor")

    def send(number):
        path = f"/api/conversations/{places[number % conversations]}/messages/"
        response = clients[number].request("POST", path, {"text": "Hello"})
        return response.status_code, "Retry-After" in response.headers

    with ThreadPoolExecutor(12) as pool:
        answers = Counter(pool.map(send, range(12)))

    assert answers == {(201, False): 3, (refusal, True): 9}
    assert Message.objects.count() == 6


def test_sends_to_one_conversation_queue_in_order_and_see_the_earlier_replies(server, provider, ada):
    client = Client(ada, server)
    conversation = client.conversation()
    first, stopped, last = (client.send(text, conversation) for text in ("One?", "Two?", "Three?"))
    call = provider.next_call()

    client.stop(stopped)

    assert [client.message(each)["status"] for each in (first, stopped, last)] == [
        "streaming",
        "canceled",
        "queued",
    ]
    call.answer("One.")
    (call := provider.next_call()).answer("Three.")
    assert call.messages == [("user", "One?"), ("assistant", "One."), ("user", "Three?")]
    assert text_of(client.ended(last)) == "Three."


def test_a_full_worker_gives_its_next_slot_to_the_user_who_has_none(site, provider, ada, bob):
    site.env["STEADYCHAT_MAX_REPLIES"] = "2"
    server = site.serve()
    for _ in range(5):
        Client(ada, server).send("Ada again")
    running = [provider.next_call() for _ in range(2)]
    Client(bob, server).send("Bob at last")

    running[0].answer("Done")

    assert provider.next_call().messages == [("user", "Bob at last")]
    assert len(provider.calls) == 3
