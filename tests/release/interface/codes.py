"""The codes of errors, as the source spells them, and those with which a socket is closed."""

import ast
import re

from chatproject import errors
from providers import failures
from streams.transports import consumer
from tests.harness.packages import PACKAGES
from tests.harness.site import ROOT

TAKES_A_CODE = re.compile(
    r"(Error|Refused|Conflict|Unavailable|Unreachable|error_response|super\(\)\.__init__)$"
)
FROM_DRF = ("method_not_allowed", "unsupported_media_type")


def of_errors():
    files = (path for app in PACKAGES for path in (ROOT / app).rglob("*.py"))
    spelt = {code for path in files for node in ast.walk(ast.parse(path.read_text())) for code in _in(node)}
    return spelt | {*failures.MESSAGES, *errors.CODES.values(), *FROM_DRF}


def _in(node):
    match node:
        case ast.Call(func=callee, args=[*_, ast.Constant(str(code)), _]):
            if TAKES_A_CODE.search(ast.unparse(callee)) and re.fullmatch("[a-z_]+", code):
                yield code
        case ast.Assign(
            targets=[ast.Name("default_code") | ast.Attribute(attr="code")], value=ast.Constant(code)
        ):
            yield code


def describe():
    return {
        "errors": {code: {} for code in of_errors()},
        "closing": {"signed out": {str(consumer.SIGNED_OUT): {}}, "too many": {str(consumer.TOO_MANY): {}}},
    }
