from conversations.attachments.limits import MIB
from conversations.models import Attachment
from tests.conversations.attachments.uploading import post, send, stored_files, upload
from tests.harness.client import Client, error_of


def test_a_users_files_fit_their_quota_and_deleting_makes_room(api, ada, bob, settings):
    settings.STORAGE_MIB_PER_USER = 1
    large, conversation = upload(api), api.conversation()
    Attachment.objects.update(size=MIB - 1000)
    send(ada, conversation, large)
    send(ada, conversation, large)  # as an edit does, which stores nothing

    refused = post(api, b"x" * 500)
    upload(api, b"Hello")

    assert (error_of(refused), len(stored_files())) == ((400, "over_quota"), 2)
    assert "1.0 MB" in refused.json()["error"]["message"]
    upload(Client(bob))
    api.succeed("DELETE", f"/api/conversations/{conversation}/")
    upload(api)
