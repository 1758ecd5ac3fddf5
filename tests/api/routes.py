import functools
import re

from django.urls import URLResolver, get_resolver

from chatproject.schema.document import build

PARAMETER = re.compile(r"\(\?P<(\w+)>.*?\)|<(?:\w+:)?(\w+)>")


def routes(patterns=None, prefix=""):
    """Every address in the URL configuration, as OpenAPI writes it, with its view."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        address = prefix + PARAMETER.sub(r"{\1\2}", str(each.pattern).strip("^$"))
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, address)
        else:
            yield f"/{address}", each.callback


@functools.cache
def operations():
    """The id of each operation that the document has under /api/, by its method and address."""
    return {
        f"{method.upper()} {address}": operation["operationId"]
        for address, methods in build()["paths"].items()
        if address.startswith("/api/")
        for method, operation in methods.items()
    }
