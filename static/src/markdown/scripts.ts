// The contents of character classes, for patterns with the `u` flag.

/** Chinese, Japanese and Korean, which put no space between a word and what is beside it. */
export const CJK_LETTERS = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}`;
export const CJK_PUNCTUATION = String.raw`\u3001-\u3004\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65`;
export const CJK = CJK_LETTERS + CJK_PUNCTUATION;

/** Hebrew, Arabic and their neighbours. */
export const RIGHT_TO_LEFT = String.raw`\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc\u{1e900}-\u{1e95f}`;
