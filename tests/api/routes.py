import re

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix=""):
    """Every address in the URL configuration, as OpenAPI writes it, with its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        address = prefix + PARAMETER.sub(r"{\1\2}", str(each.pattern).strip("^$"))
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, address)
        else:
            yield f"/{address}", each.callback
