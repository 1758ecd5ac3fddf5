from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission

from assistant.admin import discovery
from assistant.metering import reports
from assistant.models import Endpoint, Usage

pytestmark = pytest.mark.django_db(transaction=True)

KEY = "sk-a-well-kept-secret"
PROVIDERS = "/admin/assistant/endpoint/"


@pytest.fixture(autouse=True)
def signed_in(client, root):
    client.force_login(root)


@pytest.fixture
def endpoint(provider):
    return Endpoint.objects.create(name="acme", protocol="openai", base_url=provider.url, api_key=KEY)


@pytest.fixture
def clerk(client, make_user):
    clerk = make_user("clerk", is_staff=True)
    clerk.user_permissions.set(Permission.objects.filter(content_type__app_label="assistant"))
    client.force_login(clerk)
    return clerk


@pytest.fixture
def add(client):
    usual = {"name": "new", "protocol": "openai", "base_url": "https://llm.example/v1", "new_key": KEY}
    return lambda **fields: client.post(f"{PROVIDERS}add/", usual | fields, follow=True)


@pytest.fixture
def change(client, endpoint):
    def change(**fields):
        unchanged = {"name": "acme", "protocol": "openai", "base_url": endpoint.base_url}
        response = client.post(f"{PROVIDERS}{endpoint.pk}/change/", unchanged | fields, follow=True)
        endpoint.refresh_from_db()
        return response

    return change


@pytest.fixture
def press(client, endpoint, provider):
    """Presses a button, while the provider does as `answer` says."""

    def press(button, answer=None, **data):
        with ThreadPoolExecutor() as threads:
            if answer:
                threads.submit(lambda: answer(provider.next_call()))
            return client.post(f"{PROVIDERS}{endpoint.pk}/{button}/", data, follow=True)

    return press


def refused_fields(response):
    return set(response.context["adminform"].form.errors)


def test_a_key_is_stored_sealed_and_is_in_no_page_and_no_log(client, add):
    pages = add(_save="Save").text + client.get(PROVIDERS).text

    assert Endpoint.objects.get().api_key == KEY
    assert "Test connection" in pages
    assert KEY not in pages + str([*LogEntry.objects.values(), *Endpoint.objects.values()])


@pytest.mark.parametrize("mistake", [{"name": ""}, {"new_key": f"{KEY} é"}, {"clear_key": "on"}])
def test_a_refused_form_does_not_show_the_key_again(change, endpoint, mistake):
    response = change(**{"new_key": f"{KEY}-2"} | mistake)

    assert "new_key" in refused_fields(response)
    assert KEY not in response.text
    assert endpoint.api_key == KEY


@pytest.mark.parametrize(
    ("fields", "key"),
    [
        ({"name": "renamed"}, KEY),
        ({"new_key": " another "}, "another"),
        ({"clear_key": "on"}, ""),
        ({"base_url": "https://elsewhere.example/v1"}, ""),
        ({"base_url": "https://elsewhere.example/v1", "new_key": "another"}, "another"),
    ],
)
def test_a_key_stays_until_it_is_replaced_or_cleared_or_the_url_changes(change, endpoint, fields, key):
    change(**fields)

    assert endpoint.api_key == key


def test_a_key_from_another_secret_key_is_reported_and_the_provider_is_not_asked(press, provider):
    Endpoint.objects.update(sealed_key="sealed elsewhere")

    page = press("test").text

    assert "Unreadable" in page
    assert "has to enter it again" in page
    assert provider.calls == []


@pytest.mark.parametrize(
    "url",
    [
        *("llm.example/v1", "ftp://llm.example", "http://", "http://[::1", "http://llm.example:port"),
        *("https://me:secret@llm.example", "https://me@llm.example", "https://llm.example/a b"),
        *("http://169.254.0.7/v1", "http://[fe80::7]", "http://[::ffff:169.254.0.7]", "http://0xa9fe0007"),
    ],
)
def test_the_form_refuses_a_bad_url(add, url):
    assert refused_fields(add(base_url=url, new_key="")) == {"base_url"}


@pytest.mark.parametrize("url", ["http://ollama:11434/v1", "http://[::1]:8000", "https://a.example/v1?v=2"])
def test_the_form_takes_a_bare_host_name_or_a_query(add, url):
    add(base_url=url)

    assert Endpoint.objects.get().base_url == url


@pytest.mark.parametrize("name", ["admin", "local", "Local"])
def test_a_reserved_name_is_refused(add, name):
    assert refused_fields(add(name=name, new_key="")) == {"name"}


def test_only_a_superuser_says_where_a_provider_is(clerk, add, change, endpoint, provider):
    change(name="renamed", protocol="anthropic", base_url="https://elsewhere.example")

    assert (endpoint.name, endpoint.protocol, endpoint.base_url) == ("renamed", "openai", provider.url)
    assert endpoint.api_key == KEY
    assert add().status_code == 403


@pytest.mark.parametrize("button", ["test", "discover", "add-models"])
def test_a_button_needs_a_post_and_the_permission(client, clerk, press, endpoint, button):
    assert client.get(f"{PROVIDERS}{endpoint.pk}/{button}/").status_code == 405

    clerk.user_permissions.remove(Permission.objects.get(codename="change_endpoint"))

    assert press(button).status_code == 403
    assert "Test connection" not in client.get(f"{PROVIDERS}{endpoint.pk}/change/").text


def test_a_connection_is_tested_with_the_stored_key(press, provider):
    page = press("test", lambda call: call.list_models("small", "large")).text

    assert "The provider lists 2 models, but none was called." in page
    [call] = provider.calls
    assert (call.path, call.headers["Authorization"]) == ("/v1/models", f"Bearer {KEY}")


@pytest.mark.parametrize("button", ["test", "discover"])
def test_a_refusal_is_told_in_our_own_words(press, button):
    page = press(button, lambda call: call.refuse(401, f"{KEY} is wrong")).text

    assert "did not accept the API key" in page
    assert KEY not in page


def test_a_silent_provider_is_given_up(press, monkeypatch):
    monkeypatch.setattr(discovery, "PATIENCE_SECONDS", 0.05)

    assert "did not answer" in press("test").text


def test_discovery_offers_each_new_and_usable_name_once_as_text(press, endpoint):
    endpoint.chat_models.create(name="known")
    names = ("known", '"><b>x', "small", "small", "", "nul\0", "x" * 201)

    response = press("discover", lambda call: call.list_models(*names))

    assert response.context["names"] == ['"><b>x', "small"]
    assert "<b>x" not in response.text
    assert endpoint.chat_models.count() == 1


def test_discovery_cuts_a_long_list_and_says_so(press):
    page = press("discover", lambda call: call.list_models(*map(str, range(2000)))).text

    assert page.count('name="names"') == discovery.MOST_NAMES
    assert f"These are the first {discovery.MOST_NAMES}" in page


def test_ticked_models_are_added_disabled_and_none_is_overwritten(press, endpoint):
    endpoint.chat_models.create(name="known", input_price=3)

    assert "Added 1 model." in press("add-models", names=["known", "small", "small", "nul\0"]).text
    assert set(endpoint.chat_models.values_list("name", "enabled", "input_price")) == {
        ("known", True, 3),
        ("small", False, 0),
    }


def test_a_renamed_provider_stays_one_line_of_the_usage_report(change, root):
    def spend(provider, host="127.0.0.1"):
        Usage.objects.create(user=root, provider=provider, model="m", host=host, input_tokens=1, cost=1)

    spend("acme")
    spend("acme", "a-deleted-namesake.example")
    spend("other")
    change(name="apex")
    spend("apex")

    lines = reports.by_model(Usage.objects.all())
    assert {line.provider: line.calls for line in lines} == {"apex": 2, "acme": 1, "other": 1}
