import pytest

from extraction.symbols import translate


@pytest.mark.parametrize(
    ("text", "font", "shown"),
    [
        ("50 m\uf06d\uf02d", "Symbol", "50 μμ−"),
        ("\xb3", "ABCDEF+SymbolMT", "≥"),
        ("þ¨ýoxü", "Wingdings-Regular", "☑☐☒☐☒✓"),
        ("R£T", "'wingdings 2'", "☑☐☒"),
        ("m", "Segoe UI Symbol", "m"),
        ("Ÿ", "Wingdings", "•"),
        ("m", "OpenSymbol", "m"),
    ],
)
def test_a_symbol_font_gives_the_signs_that_it_draws(text, font, shown):
    assert translate(text, font) == shown
