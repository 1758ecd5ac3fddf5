import fc from "fast-check";
import type { Token } from "marked";
import { Fragment, h } from "preact";
import { render } from "preact-render-to-string";
import { expect, test } from "vitest";
import { Blocks } from "../../static/src/markdown/blocks.ts";
import { renderToken } from "../../static/src/markdown/tokens.tsx";

function html(tokens: Token[]): string {
  return render(h(Fragment, null, tokens.map(renderToken))).replaceAll(' dir="auto"', "");
}

const finished = (text: string) => html(new Blocks().read(text, false));
const growing = (text: string) => html(new Blocks().read(text, true));

test.each([
  "<script>alert(1)</script>",
  "text <img src=x onerror=alert(1)>",
  "<pre><img src=x>",
  "![chart](https://elsewhere.test/?secret)",
  "[x](javascript:alert(1))",
  "[x]( JaVaScRiPt:alert(1))",
  "[x](data:text/html,hi)",
  "<javascript:alert(1)>",
  "[x][y]\n\n[y]: vbscript:run",
])("%j neither runs nor loads anything", (text) => {
  expect(finished(text)).not.toMatch(/<(script|img)|href="(?!https:)/);
});

test("raw HTML is shown as it was written", () => {
  expect(finished("Use a <div> here")).toBe("<p>Use a &lt;div> here</p>");
});

test("an image becomes a link to it", () => {
  expect(finished("![chart](https://elsewhere.test/a.png)")).toMatch(
    /<a href="https:\/\/elsewhere.test\/a.png".*chart<\/a>/,
  );
});

test.each([
  ["a **bold", "<p>a <strong>bold</strong></p>"],
  ["a `code", "<p>a <code>code</code></p>"],
  ["a [link](https://exa", "<p>a link</p>"],
])("the unfinished %j shows no raw marks", (text, expected) => {
  expect(growing(text)).toBe(expected);
});

test("a finished block stays the same object as the text grows and ends", () => {
  const blocks = new Blocks();
  const [first] = blocks.read("One\n\nTwo\n\nThr", true);
  expect(blocks.read("One\n\nTwo\n\nThree\n\nFour", false)[0]).toBe(first);
});

test("reading a text as it grows gives what reading it at once does", () => {
  const lines = fc.constantFrom(
    ...[
      "",
      "",
      "",
      "words",
      "**bold** words",
      "# Title",
      "===",
      "---",
      "- item",
      "  - inner",
      "1. one",
      "> quote",
    ],
    ...[
      "```",
      "    indented",
      "| a | b |",
      "|---|---|",
      "<div>",
      "[ref]",
      "[ref]: https://a.test",
      "\ttab",
      "cr\r",
    ],
  );
  const property = fc.property(fc.array(lines, { maxLength: 25, size: "max" }), (chosen) => {
    const text = chosen.join("\n");
    const blocks = new Blocks();
    for (let length = 0; length < text.length; length++) blocks.read(text.slice(0, length), true);
    expect(html(blocks.read(text, false))).toBe(finished(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
}, 60_000);
