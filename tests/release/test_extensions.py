import pytest

pytestmark = pytest.mark.sqlite

SHOP = {
    "STEADYCHAT_APPS": "tests.release.shop",
    "STEADYCHAT_TOOLS": "tests.release.shop.tools.refund",
    "STEADYCHAT_MIDDLEWARE": "tests.release.shop.middleware.greet",
    "STEADYCHAT_PROVIDERS": "parrot=tests.release.shop.providers.Parrot",
    "STEADYCHAT_MODEL": "parrot:polly",
}


def test_an_operators_provider_middleware_and_tool_make_a_reply(site, ada):
    site.env |= SHOP
    done = site.run("ask", "--user", "ada", "Where is it?")

    assert done.returncode == 0, done.stderr
    assert f"Order 7 of {ada.pk} is sent." in done.stdout
    assert "They asked: Where is it?" in done.stdout


def test_an_operators_privacy_rule_is_registered(site):
    site.env |= SHOP
    assert "shop.Order" in site.run("privacy_table").stdout
