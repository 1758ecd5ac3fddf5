from pathlib import Path

from django.utils.translation import to_language

DOMAINS = ("django", "djangojs")  # the server's pages, and the chat page's script


def offered(folder: Path) -> list[tuple[str, str]]:
    """English, and what the operator has compiled. In any other, only Django's own words would change."""
    codes = {
        to_language(catalogues.parent.name)
        for catalogues in folder.glob("*/LC_MESSAGES")
        if all((catalogues / f"{domain}.mo").is_file() for domain in DOMAINS)
    }
    return [(code, code) for code in sorted({"en", *codes})]
