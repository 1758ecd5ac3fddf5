import pytest

from assistant.tools.base import ToolError
from toolkit.calculator.tool import calculator
from toolkit.clock.tool import current_time


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        (" 0.1 + 0.2", "0.3"),
        ("2 * 3^2", "18"),
        ("2**100", "1267650600228229401496703205376"),
        ("-7 // 2 + 7 % 4", "-1"),
        ("round(sqrt(2) * pi, 2)", "4.44"),
        ("factorial(20)", "2432902008176640000"),
        ("round(5, -10**9)", "0"),
        ("1 ** 10**999", "1"),
    ],
)
def test_it_works_out_arithmetic(expression, value):
    assert calculator.function(expression) == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9**9**9**9", "1000 digits"),
        ("10**999 * 10", "1000 digits"),
        ("factorial(10**9)", "1000 digits"),
        ("1e308 * 10", "1000 digits"),
        ("exp(1000)", "too large"),
        ("1 / 0", "zero"),
        ("sqrt(-1)", "not defined"),
        ("(-8) ** 0.5", "real numbers"),
        ("'a' * 10**9", "real numbers"),
        ("open('x')", "only numbers"),
        ("pi.real", "only numbers"),
        ("1 << 10**9", "only numbers"),
        ("(" * 500 + "1" + ")" * 499, "not an arithmetic"),
        ("", "not an arithmetic"),
    ],
)
def test_it_says_what_it_cannot_work_out(expression, cause):
    with pytest.raises(ToolError, match=cause):
        calculator.function(expression)


def test_the_clock_knows_time_zones_and_nothing_else():
    assert current_time.function("Asia/Kolkata").endswith("+05:30 (Asia/Kolkata)")
    for wrong in ("Mars/Olympus", "../x", "", "Asia"):
        with pytest.raises(ToolError, match="no such time zone"):
            current_time.function(wrong)
