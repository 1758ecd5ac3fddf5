from tests.harness.client import Client


def test_an_upload_is_described(ada):
    response = Client(ada).request("POST", "/api/attachments/?name=notes.txt", raw=b"Hello")
    assert (response.status_code, response.json()["media_type"]) == (201, "text/plain")
