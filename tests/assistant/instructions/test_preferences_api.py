from assistant.models import INSTRUCTIONS_CHARACTERS
from tests.harness.client import Client, error_of

PATH = "/api/preferences/"


def test_each_preference_changes_alone_and_only_for_its_user(ada, bob):
    client = Client(ada)

    client.succeed("PATCH", PATH, {"instructions": "Be brief."})
    assert client.succeed("PATCH", PATH, {"recall": False}) == {"instructions": "Be brief.", "recall": False}
    assert Client(bob).get(PATH) == {"instructions": "", "recall": True}
    for bad in (
        {"recall": "yes"},
        {"instructions": None},
        {"instructions": "x" * (INSTRUCTIONS_CHARACTERS + 1)},
    ):
        assert error_of(client.request("PATCH", PATH, bad)) == (400, "bad_request")
    client.succeed("PATCH", PATH, {"instructions": ""})

    assert client.get(PATH) == {"instructions": "", "recall": False}


def test_under_a_legal_hold_instructions_can_be_written_but_not_replaced(make_user):
    client = Client(make_user("held", legal_hold=True))
    client.succeed("PATCH", PATH, {"instructions": "Be brief."})

    assert error_of(client.request("PATCH", PATH, {"instructions": ""})) == (409, "preserved")
    assert client.succeed("PATCH", PATH, {"recall": False}) == {"instructions": "Be brief.", "recall": False}
