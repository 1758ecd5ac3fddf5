"""Whoever deletes instructions through the API sees their replies that drew on them, and can delete those."""

import pytest

from conversations.models import Message
from tests.harness.client import Client, error_of

PREFERENCES = "/api/preferences/"


def answered(client, provider, **options):
    reply = client.send(**options)
    provider.next_call().answer("Faulty.")
    return client.ended(reply)["id"]


def replies():
    return {str(pk) for pk in Message.objects.filter(role="assistant").values_list("pk", flat=True)}


@pytest.mark.parametrize("derived", [True, False])
def test_of_an_assistant(engine, provider, critic, ada, bob, derived):
    client, path = Client(ada), f"/api/assistants/{critic.pk}/"
    hers, his = (answered(each, provider, model=f"assistant:{critic.pk}") for each in (client, Client(bob)))

    assert [each["id"] for each in client.listing(f"{path}derived-replies/")] == [hers]
    assert Client(bob).request("DELETE", f"{path}?derived=true").status_code >= 400
    client.succeed("DELETE", f"{path}?derived={derived}")

    assert replies() == ({his} if derived else {hers, his})


def test_of_personal_instructions(engine, provider, ada):
    earlier = answered(client := Client(ada), provider)
    client.succeed("PATCH", PREFERENCES, {"instructions": "Find faults."})
    later = answered(client, provider)

    assert [each["id"] for each in client.listing(f"{PREFERENCES}derived-replies/")] == [later]
    refused = client.request("PATCH", f"{PREFERENCES}?derived=true", {"recall": False})
    assert (error_of(refused), replies()) == ((400, "bad_request"), {earlier, later})
    client.succeed("PATCH", f"{PREFERENCES}?derived=true", {"instructions": ""})

    assert (replies(), client.get(PREFERENCES)["instructions"]) == ({earlier}, "")
