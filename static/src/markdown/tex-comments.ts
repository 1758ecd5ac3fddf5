// To TeX every % starts a comment, which would hide the rest of "5% + x" and of "a % b".

const COMMENT = new RegExp(
  [
    // On a line of its own, after the end of a row, or set well apart.
    /(?<=(?:^|\n|\\\\|\S[ \t]{2})[ \t]*)%.*(?=\n)/,
    // One that only joins two lines.
    /(?<=\{)%(?=\n)/,
    // Words, unless they may belong to a percentage: after a number, inside \text{…}, or as "% of".
    /(?<=[ \t])(?<![^\w^]\d+ )%(?! of |[^{\n]*\}) ?\p{L}{2,}[,:]? \p{L}.*(?=\n)/u,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gu",
);

/** Drops the comments, and escapes each % that is left. */
export function withoutComments(tex: string): string {
  const bare = tex.includes("\n") ? `${tex}\n`.replace(COMMENT, "") : tex;
  return bare.replace(/(?<!\\)%/g, "\\%");
}
