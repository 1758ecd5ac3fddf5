"""The encodings that a user may pick from, and the one that Windows uses for each language."""

import codecs
from collections.abc import Sequence

import webencodings

CHOICES: dict[str, str] = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode (UTF-16)",
    "utf-16-be": "Unicode (UTF-16, big-endian)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "iso8859-15": "Western European (ISO)",
    "cp850": "Western European (DOS)",
    "cp437": "American (DOS)",
    "cp1250": "Central European (Windows)",
    "mac-latin2": "Central European (Mac)",
    "iso8859-2": "Central European (ISO)",
    "cp852": "Central European (DOS)",
    "cp1257": "Baltic (Windows)",
    "iso8859-13": "Baltic (ISO)",
    "iso8859-4": "North European (ISO)",
    "iso8859-10": "Nordic (ISO)",
    "iso8859-14": "Celtic (ISO)",
    "iso8859-3": "South European (ISO)",
    "iso8859-16": "Romanian (ISO)",
    "cp1254": "Turkish (Windows)",
    "mac-turkish": "Turkish (Mac)",
    "cp1258": "Vietnamese (Windows)",
    "cp1251": "Cyrillic (Windows)",
    "mac-cyrillic": "Cyrillic (Mac)",
    "iso8859-5": "Cyrillic (ISO)",
    "cp866": "Cyrillic (DOS)",
    "koi8-r": "Russian (KOI8-R)",
    "koi8-u": "Ukrainian (KOI8-U)",
    "cp1253": "Greek (Windows)",
    "mac-greek": "Greek (Mac)",
    "iso8859-7": "Greek (ISO)",
    "cp1255": "Hebrew (Windows)",
    "iso8859-8": "Hebrew (ISO)",
    "cp1256": "Arabic (Windows)",
    "iso8859-6": "Arabic (ISO)",
    "cp874": "Thai (Windows)",
    "cp932": "Japanese (Windows, Shift JIS)",
    "euc_jis_2004": "Japanese (EUC)",
    "iso2022_jp_2": "Japanese (JIS)",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "big5hkscs": "Traditional Chinese (Hong Kong)",
}

WESTERN = "cp1252"  # also for every language that is not listed below
LANGUAGES = {
    "cp1250": "bs cs hr hu pl ro sk sl sq tk sr-latn",
    "cp1251": "ba be bg kk ky mk mn ru sah sr tg tt uk az-cyrl bs-cyrl uz-cyrl",
    "cp1253": "el",
    "cp1254": "az tr uz",
    "cp1255": "he yi",
    "cp1256": "ar ckb fa prs ps sd ug ur ku-arab pa-arab",
    "cp1257": "et lt lv",
    "cp1258": "vi",
    "cp874": "th",
    "cp932": "ja",
    "cp949": "ko",
    "gb18030": "zh",
    "cp950": "yue zh-hant zh-hk zh-mo zh-tw",
}
LATIN = {WESTERN, "cp1250", "cp1254", "cp1257", "cp1258"}
CODE_PAGES = {language: page for page, languages in LANGUAGES.items() for language in languages.split()}
# Programs declare the narrow name, and write the wider encoding.
WIDER = {
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "iso2022_jp": "iso2022_jp_2",
    "gbk": "gb18030",
    "big5": "cp950",
}


def named(label: str) -> str:
    """The choice that a browser takes a declared charset for, or "" if there is none."""
    web = webencodings.lookup(label)
    try:
        name = web.codec_info.name if web else codecs.lookup(label).name
    except (LookupError, ValueError):
        return ""
    name = WIDER.get(name, name)
    # Text that can declare UTF-16 in ASCII is not UTF-16, and ASCII is declared by programs that do not know.
    return name if name in CHOICES and not name.startswith("utf-16") and "ascii" not in label.lower() else ""


def code_pages(languages: Sequence[str]) -> list[str]:
    """Those that Excel may have saved in for someone with these languages, the likeliest first."""
    by_language: dict[str, str] = {}
    for tag in languages:
        language, *variant = tag.lower().split("-")
        page = CODE_PAGES.get("-".join([language, *variant[:1]])) or CODE_PAGES.get(language, WESTERN)
        by_language.setdefault(language, page)  # browsers add "zh" after "zh-TW"
    # Many use a browser in English, whatever their Windows speaks, and browsers add it to every other list.
    english = [WESTERN] if next(iter(by_language), "en") == "en" else []
    others = [page for language, page in by_language.items() if language != "en"]
    # A few words cannot tell one Latin page from another, so a further language must not compete with one.
    return list(dict.fromkeys([*english, *others[:1], *(page for page in others if page not in LATIN)]))
