def test_a_stranger_is_sent_to_sign_in_and_back(client, conversation):
    assert client.get(f"/c/{conversation}/").url == f"/accounts/login/?next=/c/{conversation}/"


def test_a_conversations_page_exists_only_for_its_members(client, owner, viewer, outsider, conversation):
    def status_for(person):
        client.force_login(person.user)
        return client.get(f"/c/{conversation}/").status_code

    assert [status_for(person) for person in (owner, viewer, outsider)] == [200, 200, 404]


def test_the_page_says_that_the_model_is_embedded_but_not_where_it_is(client, ada, settings, tmp_path):
    settings.MODEL = f"local:{tmp_path}/tiny"
    client.force_login(ada)

    page = client.get("/")

    assert (
        page.context["boot"]["models"][0].items()
        >= {"id": "local:tiny", "label": "tiny", "embedded": True}.items()
    )
    assert str(tmp_path) not in page.text
