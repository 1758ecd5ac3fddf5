import pytest

from privacy.cases.names import Names, tidy_names
from privacy.errors import PrivacyError


def found(name, text):
    return [text[start:end] for start, end in Names(name).find(text)]


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        *(
            (name, spelling)
            for name in ("Jürgen Müller", "Juergen Mueller", "MÜLLER, Jürgen")
            for spelling in (
                "jürgen müller",
                "JUERGEN MUELLER",
                "Müller, Juergen",
                "Ju\u0308rgen\n Mu\u0308ller",
            )
        ),
        ("Jürgen Müller", "Jurgen Muller"),
        ("Jürgen Müller", "Jürgen K. Müller"),
        ("Jürgen Müller", "Jürgen** Mül\N{SOFT HYPHEN}ler"),
        ("Jürgen Müller", "Müller | Jürgen"),
        ("Jürgen Müller", "juergen.mueller"),
        ("Jürgen Müller", r"J\u00fcrgen\nM\u00fcller"),
        ("Jürgen Müller", "J%C3%BCrgen%20M%C3%BCller"),
        ("Jürgen Müller", "J&uuml;rgen&nbsp;M&#252;ller"),
        ("Muller", "Müller"),
        ("Weiß", "WEISS"),
        ("Weiss", "Weiß"),
        ("Zoë", "Zoe\u0308"),
        ("Zoe", "Zoë"),
        ("Noël", "Noel"),
        ("José Ñúñez", "Nunez Jose"),
        ("Søren Ågård", "Soeren Aagaard"),
        ("Soeren Aagaard", "Søren Ågård"),
        ("Łukasz Işık", "Lukasz ISIK"),
        ("Ana von der Au", "von der Au, Ana"),
        ("Sean O'Brien", "Sean OBrien"),
        ("Иван Петров", "петров иван"),
        ("0171 2345678", "0171/234 56 78"),
        ("a.b+c@example.org", "A.B+C@example.org"),
    ],
)
def test_a_name_is_found_however_it_is_spelt(name, spelling):
    assert found(name, f"Größe ½: {spelling}, ﬁne") == [spelling]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("Müller", "Müllers Auto, InvoiceMueller2024.pdf", ["Müller", "Mueller"]),
        ("王 小明", "请联系王小明先生", ["王小明"]),
        ("Ann", "请联系Ann吧", ["Ann"]),
        ("Ann", "An annual plan for Joanna", []),
        ("Joe\nSamuel", "Jo and Samul", []),
        ("4711", "14711, 47110 and [[source:message:00000000-4711-4000-8000-000000000000:0-4711]]", []),
        ("Ann Lee\nLee\nAnn", "Ann Lee", ["Ann Lee"]),
        ("a.*b", "a long cab", []),
    ],
)
def test_a_name_is_found_only_as_a_word(name, text, expected):
    assert found(name, text) == expected


@pytest.mark.parametrize(
    "entered", ["", " \n", "Ann\nz", "!!", "x" * 201, "\n".join(f"n{n}" for n in range(21))]
)
def test_what_is_no_list_of_names_is_refused_without_quoting_it(entered):
    with pytest.raises(PrivacyError, match=r"^(Line \d is no name|Enter 1 to 20)"):
        tidy_names(entered)
