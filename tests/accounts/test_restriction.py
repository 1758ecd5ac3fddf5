"""One module says what a restriction means. No other code may read the field and decide for itself."""

import ast
import re

import pytest
from django.db.models import F

from accounts import restriction
from accounts.models import SignIn, User
from tests.harness.packages import PACKAGES
from tests.harness.site import ROOT

MAY_NAME_IT = {"accounts/models.py", "accounts/restriction.py"}
IN_A_TEMPLATE = re.compile(r"\.restricted\b")


def names_the_field(source):
    """As an attribute, a keyword, or a string that is a lookup. Sentences may use the word."""
    names = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(attr=name) | ast.keyword(arg=str(name)) | ast.Constant(value=str(name)):
                names.append(name)
    return any({"restricted", "under_restriction"} & set(name.lstrip("-").split("__")) for name in names)


def test_no_other_code_names_the_field():
    modules = [path for name in PACKAGES for path in (ROOT / name).rglob("*.py")]
    naming = [
        path for path in modules if "migrations" not in path.parts and names_the_field(path.read_text())
    ]
    naming += [
        path for path in (ROOT / "templates").rglob("*.html") if IN_A_TEMPLATE.search(path.read_text())
    ]

    assert {path.relative_to(ROOT).as_posix() for path in naming} == MAY_NAME_IT


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("user.restricted", True),
        ("user.under_restriction", True),
        ("rows.filter(author__restricted=False)", True),
        ("rows.exclude(restricted__in=[True])", True),
        ("F('author__restricted')", True),
        ("Forbidden('Your data is restricted.')", False),
        ("rows.filter(restriction.usable('author'))", False),
    ],
)
def test_each_way_to_name_it_is_noticed(source, named):
    assert names_the_field(source) == named


def test_only_their_author_may_read_restricted_rows(ada, bob):
    User.objects.filter(pk=ada.pk).update(restricted=True)
    for user in (ada, bob):
        SignIn.objects.create(user=user)

    def authors(condition):
        return set(SignIn.objects.filter(condition).values_list("user__username", flat=True))

    assert authors(restriction.usable("user")) == {"bob"}
    assert authors(restriction.withheld("user")) == {"ada"}
    assert authors(restriction.readable("user", by=bob.pk)) == {"bob"}
    assert authors(restriction.readable("user", by=ada.pk)) == {"ada", "bob"}
    assert authors(restriction.readable("user", by=F("user"))) == {"ada", "bob"}
