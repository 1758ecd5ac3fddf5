import fc from "fast-check";
import type { Token, Tokens } from "marked";
import { h } from "preact";
import { render } from "preact-render-to-string";
import { expect, test, vi } from "vitest";
import { renderBlocks } from "../../static/src/markdown/block.tsx";
import { Blocks } from "../../static/src/markdown/blocks.ts";
import { LinksContext } from "../../static/src/markdown/inline.tsx";
import { Markdown } from "../../static/src/markdown/markdown.tsx";
import { runs } from "./runs.ts";

vi.mock("../../static/src/markdown/maths.tsx", () => ({
  Maths: ({ tex, display }: { tex: string; display: boolean }) => h(display ? "display" : "inline", { tex }),
}));

function html(text: string, growing: boolean): string {
  return render(h(Markdown, { text, growing })).replace(/^<div class="markdown">|<\/div>$| dir="\w+"/g, "");
}

const finished = (text: string) => html(text, false);
const growing = (text: string) => html(text, true);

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

test("no prefix of a well-formed reply shows a mark", () => {
  const reply = [
    "## A *title*",
    "Some **bold words**, _slanted ones_, ***both***, ~~struck~~ and `code`.",
    "A [link](https://a.test/b) and ![an image](https://a.test/c.png) here.",
    "- **One** item\n  - inner\n- [x] done\n- [ ] to do",
    "1. First\n2. Second",
    "> A **quote**\n> goes on",
    "| Name | **Size** |\n|:--|--:|\n| `a` | **b** |\n| c | d |",
    "```js\nlet a\n```",
    "---",
    String.raw`So $a_1 * b$, $2^n + [0, 1)$, \(x_i\) and **$y$ too**, or $$z^2$$ and \[a + b\] inline.`,
    "Then:\n$$\na\n- b\n=\n\\frac{c}{d}\n$$",
    "\\[\nx^2\n\\]",
  ].join("\n\n");
  const shown = [...reply].map((_, length) => growing(reply.slice(0, length)).replace(/<[^>]*>/g, ""));
  expect(shown.filter((text) => /[#*_~`[\]|$\\^=>-]|https/.test(text))).toEqual([]);
});

test.each([
  ["$x_1$ and \\(y_1\\)", '<p><inline tex="x_1"></inline> and <inline tex="y_1"></inline></p>'],
  ["$$a$$", '<display tex="a"></display>'],
  ["So:\n\\[\na\n=\n- b\n\\]", '<p>So:</p><display tex="\na\n=\n- b\n"></display>'],
  ["`$x$` and \\$y\\$, see \\[1\\]", "<p><code>$x$</code> and $y$, see [1]</p>"],
])("the maths in %j is told from the rest", (text, expected) => {
  expect(finished(text)).toBe(expected);
});

test.each(["$5 and $10 each", "From $5-$10 each", "5$ or 10$ each", "In $HOME/$USER now"])(
  "%j stays text, also while it grows",
  (text) => {
    expect([finished(text), growing(text)]).toEqual([`<p>${text}</p>`, `<p>${text}</p>`]);
  },
);

test.each(["- [x] a\n- [ ] b", "- [x] a\n\n- [ ] b"])("each task of %j has one box", (text) => {
  expect(finished(text)).toMatch(/^<ul>(<li class="task"><input[^>]*><p>[ab]<\/p><\/li>){2}<\/ul>$/);
});

test("a link may be defined after its use", () => {
  expect(finished("[a][b]\n\nOne\n\nTwo\n\n[b]: https://a.test")).toContain('<a href="https://a.test"');
});

test("a very long paragraph is cut inside no mark", () => {
  const sentence = "Plain. **Bold. Still bold** and `a. b` too. ";
  const expected = "Plain. <strong>Bold. Still bold</strong> and <code>a. b</code> too. ";
  const withoutPieces = finished(`${sentence.repeat(500)}End`).replace(/<\/?span[^>]*>/g, "");
  expect(withoutPieces).toBe(`<p>${expected.repeat(500)}End</p>`);
});

test.each([
  ["quotes", `${">".repeat(50_000)} end`],
  ["lists", `${"- ".repeat(25_000)}end`],
  ["emphasis", `${"*a ".repeat(8000)}end${" a*".repeat(8000)}`],
  ["brackets", `${"[".repeat(50_000)} end`],
  ["cells", `${"|a".repeat(5000)}\n${"|-".repeat(5000)}\n${"b\n".repeat(10_000)}end`],
])("a flood of %s keeps its words and makes few elements", (_, text) => {
  for (const shown of [finished(text), growing(text)]) {
    expect(shown).toContain("end");
    expect(shown.split("<").length).toBeLessThan(1000);
  }
});

test("a finished block stays the same object as the text grows and ends", () => {
  const blocks = new Blocks();
  const [first] = blocks.read("One\n\nTwo\n\nThr", true);
  expect(blocks.read("One\n\nTwo\n\nThree\n\nFour", false)[0]).toBe(first);
});

test.each([
  ["items", "", "- An item\n"],
  ["rows", "| a | b |\n|---|---|\n", "| a | row |\n"],
] as const)("the settled %s of a block that stays open are lexed once", (entries, head, line) => {
  const blocks = new Blocks();
  const [before, after] = [200, 300].map((count) => {
    const [block] = blocks.read(head + line.repeat(count), true);
    return (block as Tokens.List & Tokens.Table)[entries];
  });
  expect(after).toHaveLength(300);
  expect(after?.[190]).toBe(before?.[190]);
});

test("a flood of cells is bounded also when it comes a little at a time", () => {
  const text = `${"|a".repeat(100)}\n${"|-".repeat(100)}\n${"b\n".repeat(200)}`;
  const blocks = new Blocks();
  for (let length = 0; length < text.length; length += 4) blocks.read(text.slice(0, length), true);
  expect(blocks.read(text, false).map(({ type }) => type)).toEqual(["html"]);
});

function outline(tokens: Token[], { links }: Blocks): string {
  return render(h(LinksContext, { value: links }, renderBlocks(tokens, false)));
}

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
      "$$",
      "$$x$$",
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
    const atOnce = new Blocks();
    expect(outline(blocks.read(text, false), blocks)).toBe(outline(atOnce.read(text, false), atOnce));
  });
  fc.assert(property, { seed: 1, numRuns: runs(500) });
}, 60_000);

test("so does reading a long list or table, whatever follows and if it is rewritten", () => {
  const long = "long ".repeat(60);
  const beginnings = fc.constantFrom(
    `- ${long}\n- ${long}\n`,
    `Steps:\n7. ${long}\n\n8. ${long}\n`,
    `- outer\n  - ${long}\n  - ${long}\n`,
    `> - ${long}\n> - ${long}\n`,
    `| a | b |\n|--:|---|\n| ${long} |\n| ${long} |\n`,
  );
  const lines = fc.constantFrom(
    ...[
      "",
      " ",
      "words",
      "- item",
      "- [x] task",
      "-",
      "- - -",
      "* other",
      "  - inner",
      " - askew",
      "9. nine",
    ],
    ...[
      "> - quoted",
      "| c | d |",
      "|---|---|",
      "  ```",
      "    indented",
      "- [ref]",
      "- [ref]: https://a.test",
    ],
  );
  const endings = fc.array(fc.array(lines, { maxLength: 12, size: "max" }), { minLength: 1, maxLength: 2 });
  const property = fc.property(beginnings, endings, (beginning, chosen) => {
    const blocks = new Blocks();
    for (const text of chosen.map((ending) => beginning + ending.join("\n"))) {
      for (let length = beginning.length; length < text.length; length++)
        blocks.read(text.slice(0, length), true);
      const atOnce = new Blocks();
      expect(outline(blocks.read(text, false), blocks)).toBe(outline(atOnce.read(text, false), atOnce));
    }
  });
  fc.assert(property, { seed: 1, numRuns: runs(200) });
}, 60_000);
