"""Whatever the documentation points to exists, and it leaves out no setting, command, code or name."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands

from chatproject import environment
from tests.harness.packages import PACKAGES
from tests.harness.site import ROOT
from tests.release.interface import codes, python

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "benchmarks/README.md"])
FOLDERS = [*PACKAGES, ".ci", "benchmarks", "deploy", "docs", "scripts", "static/src", "templates", "tests"]
SOURCE_PATH = re.compile(rf"(?:{'|'.join(FOLDERS)})/[a-z0-9_./-]+|[a-z0-9_/-]+\.(?:py|tsx?|mjs|css|toml)")

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchors(target).count(anchor) == 1)


@pytest.fixture(scope="module")
def sources():
    paths = [*ROOT.iterdir(), *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))]
    return [f"/{path.relative_to(ROOT)}" for path in paths]


@each_page
def test_every_link_leads_to_a_file_and_to_one_heading_in_it(page):
    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page))

    assert [link for link in links if not leads_somewhere(link, page)] == []


@each_page
def test_every_source_path_exists(page, sources):
    """A path may be given from any folder down, where the text has named that folder."""
    named = filter(SOURCE_PATH.fullmatch, re.findall(r"`([^` \n]+)[^`]*`", prose(page)))

    assert [name for name in named if not any(path.endswith(f"/{Path(name)}") for path in sources)] == []


def test_every_page_that_the_code_names_exists():
    code = "".join(path.read_text() for app in PACKAGES for path in (ROOT / app).rglob("*.py"))
    named = set(re.findall(r"docs/[\w-]+\.md", code))

    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_configuration_names_every_setting_and_command():
    commands = {name for name, app in get_commands().items() if app in PACKAGES}
    named = re.findall(r"`(\w+)", prose(ROOT / "docs/configuration.md"))

    assert (environment.known | commands) - set(named) == set()


def test_the_reference_names_every_error_code():
    assert codes.of_errors() - set(re.findall(r"`(\w+)`", prose(ROOT / "docs/errors.md"))) == set()


def test_the_manual_names_every_public_python_name():
    public = {name for names in python.describe().values() for name in names}

    assert public - set(re.findall(r"`(\w+)`", prose(ROOT / "docs/extending.md"))) == set()


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []
