import pytest

from extraction.readers.sheets import formats

NOON = 45366.5  # on 15 March 2024
SHOWN = [
    (0.1 + 0.2, "General", "0.3"),
    (123456789012345, "General", "123456789012345"),
    (120, "[$€-407]#,##0", "€120"),
    (120, "[$-409]0.00", "120.00"),  # a language, and no dollar
    (1234.5, '_-* #,##0.00\\ "€"_-;\\-* #,##0.00\\ "€"_-', "1,234.50 €"),
    (-1234.5, "$#,##0.00_);[Red]($#,##0.00)", "($1,234.50)"),
    (-5, "#,##0;@", "-5"),
    (0, '0;-0;"-"', "-"),
    (2.5, '0.0" kg"', "2.5 kg"),
    (3, '0" days"', "3 days"),
    (12, 'General" m"', "12 m"),
    (0.075, "0.0%", "7.5%"),
    (7.5, '0.0"%"', "7.5%"),
    (501, "00000", "00501"),
    (5551234567, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
    (12000, "0.0E+00", "1.2E+04"),
    (0.1 + 0.2, "0.00", "0.30"),
    # What would mislead a sum
    (1234.56, "$#,##0", "$1,235 [=1234.56]"),
    (1 / 3, "0.00", "0.33 [=0.333333]"),
    (0.075, "0%", "8% [=7.5%]"),
    (5_000_000, "#,##0,", "5,000 [=5000000]"),
    (-5, "0;[Red]0", "5 [=-5]"),
    (1.75, "# ?/?", "1 3/4 [=1.75]"),
    (1, '"Yes";;"No"', "Yes [=1]"),
    (5, ";;;", "[hidden] 5"),
    # Times
    (1.5625, "[h]:mm", "37:30"),
    (-0.5, "[h]:mm", "-12:00"),
    (1.5625, "h:mm", "13:30 [=37:30:00]"),
    (0.4375, "h:mm AM/PM", "10:30 AM"),
    (0.001, "mm:ss.0", "01:26.4"),
    (NOON, "h:mm", "12:00 [=2024-03-15 12:00]"),
    # Dates
    (45366, "dd/mm/yy", "2024-03-15"),
    (45366, "m/d/yy h:mm", "2024-03-15 00:00"),
    (NOON, "d mmm yyyy", "2024-03-15 12:00"),
    (45366, '[$-411]ggge"年"m"月"d"日"', "2024-03-15"),
    (45366, "mmm-yy", "Mar-24 [=2024-03-15]"),
    (45366, '"Due "d/m/yy', "Due 15/3/24 [=2024-03-15]"),
    (1, "d/m/yyyy", "1900-01-01"),
    (61, "d/m/yyyy", "1900-03-01"),
    (1e12, "d/m/yyyy", "1000000000000"),
]


@pytest.mark.parametrize(("value", "code", "shown"), SHOWN)
def test_a_number_reads_as_its_sheet_shows_it(value, code, shown):
    assert formats.number(value, code) == shown


def test_every_built_in_date_format_gives_the_day():
    for key in [*range(14, 18), 22, *range(27, 37), *range(50, 59), *range(71, 75), 77, 81]:
        assert "2024-03-15" in formats.number(45366, formats.BUILT_IN[key]), key
        assert "2028-03-16" in formats.number(45366, formats.BUILT_IN[key], from_1904=True), key


@pytest.mark.parametrize(
    ("code", "shown"), [('@" Ltd"', "Acme Ltd"), (";;;", "[hidden] Acme"), ("0.0", "Acme")]
)
def test_a_format_applies_to_text(code, shown):
    assert formats.text("Acme", code) == shown
