"""Arithmetic. Every number is bounded before it is worked out, since a thread cannot be stopped."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta

from assistant.tools.base import ToolError
from assistant.tools.function import tool

DIGITS = 1000
LARGEST = 10**DIGITS
TOO_LARGE = f"A number here can have at most {DIGITS} digits."

Number = int | float
Expression = Annotated[str, Meta(max_length=1000, description="Such as (2 + 3) ** 2 / sqrt(10).")]


def _power(base: Number, exponent: Number) -> Any:
    if abs(base) > 1 and exponent > DIGITS / math.log10(abs(base)):
        raise ToolError(TOO_LARGE)
    return base**exponent


def _factorial(number: int) -> int:
    if number > DIGITS:
        raise ToolError(TOO_LARGE)
    return math.factorial(number)


def _round(number: Number, places: int | None = None) -> Number:
    return round(number, places and max(min(places, DIGITS), -DIGITS))


OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_FROM_MATH = "sqrt exp log log2 log10 sin cos tan asin acos atan radians degrees floor ceil gcd"
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in _FROM_MATH.split()},
    "abs": abs,
    "min": min,
    "max": max,
    "round": _round,
    "factorial": _factorial,
}
CONSTANTS = {"pi": math.pi, "e": math.e}


@tool(needs_approval=False, safe_to_repeat=True, seconds=10)
def calculator(expression: Expression) -> str:
    """Works out arithmetic, with + - * / // % **, pi, e and the usual functions. Whole numbers are exact."""
    try:
        value = _evaluate(ast.parse(expression.strip().replace("^", "**"), mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise ToolError("This is not an arithmetic expression, or it is nested too deeply.") from None
    except ZeroDivisionError:
        raise ToolError("This divides by zero.") from None
    except OverflowError:
        raise ToolError("A number here is too large.") from None
    except (ValueError, TypeError):
        raise ToolError("A function here is not defined for what it was given.") from None
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _evaluate(node: ast.expr) -> Number:
    match node:
        case ast.Constant(value):
            return _checked(value)
        case ast.Name(name) if name in CONSTANTS:
            return CONSTANTS[name]
        case ast.UnaryOp(sign, operand) if type(sign) in OPERATORS:
            return _checked(OPERATORS[type(sign)](_evaluate(operand)))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
            return _checked(OPERATORS[type(sign)](_evaluate(left), _evaluate(right)))
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            return _checked(FUNCTIONS[name](*map(_evaluate, arguments)))
    raise ToolError(f"Use only numbers, arithmetic, pi, e and these functions: {', '.join(FUNCTIONS)}.")


def _checked(value: object) -> Number:
    if not isinstance(value, int | float) or isinstance(value, bool):
        raise ToolError("This calculator works with real numbers only.")
    if not abs(value) < LARGEST:
        raise ToolError(TOO_LARGE)
    return value
