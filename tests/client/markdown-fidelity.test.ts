// The page shows what the model wrote.
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { directionOf } from "../../static/src/markdown/direction.ts";
import { html, shown, unescaped } from "./markdown-page.ts";
import { runs } from "./runs.ts";

vi.mock("../../static/src/markdown/maths.tsx", () => import("./markdown-formula.ts"));

const r = String.raw;

test.each([
  "Bake at 170~180°C for 20~25 minutes",
  "About ~5 kg, or ~/notes and~ more",
  "오전 9~11시, 오후 2~4시",
  "It is 8$/day or 40$/week here",
  "De 5 $ à 10 $ par jour",
  "Entre $ 5 y $ 10 cada uno",
  "US$5, R$20 and A$ too",
  "Rated $, $$ or $$$ by guests",
  "Cafés are $$ and hotels are $$ too",
  "$$ or $$ both",
  "Price ($) and tax ($) apply",
  "From $5/month (in US$) upwards",
  "So $5 = 4€ and then 6$ more",
  "原价$20，现价15$。",
  "Set $a.$b or $user->$name there",
  "Run $(CC)/$(ARCH) first",
  "So 5*6*7 and a*b*c and (a+b)*(c+d)*e hold",
  "So x**2 + y**2 and 2**n + 3**n hold",
  "Take COUNT(*), MAX(*) from *.py or src/**/*.ts now",
  'Edit __main__.py, __FILE__ and __name__ == "__main__" there',
  r`Open D:\work\.git\_tmp and \\nas\photos\*.jpg or C:\.cache now`,
  "Call handlers[i](event) or <std::vector> there",
  "Match [^a-z] there",
  "Use the <br> tag, <!-- not this --> one",
  "[Ann]: Hello",
  ">= 18 years",
])("%j is shown as written, also while it grows", (text) => {
  expect([shown(text), shown(text, true)]).toEqual([text, text]);
});

test.each([
  ["~~900~~950 for 3~5", "<del>900</del>950 for 3~5"],
  ["**2*3*4** and *5*6*", "<strong>2*3*4</strong> and <em>5*6</em>"],
  ["the *n*th *f*(x) and **g**(y)", "the <em>n</em>th <em>f</em>(x) and <strong>g</strong>(y)"],
  ["**H**yper**T**ext", "<strong>H</strong>yper<strong>T</strong>ext"],
  ["**.NET** and __two words__", "<strong>.NET</strong> and <strong>two words</strong>"],
  [r`**C:\temp\** and snake\_case`, r`<strong>C:\temp\</strong> and snake_case`],
  ["**$5** or **$10**", "<strong>$5</strong> or <strong>$10</strong>"],
  ["*see $a*b$ here*", "<em>see <inline>a*b</inline> here</em>"],
  ["`2*3*4 $a$ C:\\x\\_y`", "<code>2*3*4 $a$ C:\\x\\_y</code>"],
  [
    "**提示：**先保存，再点**「完成」**按钮",
    "<strong>提示：</strong>先保存，再点<strong>「完成」</strong>按钮",
  ],
  ["**서버(server)**가 ~~(옛)~~값", "<strong>서버(server)</strong>가 <del>(옛)</del>값"],
  ["共**3**个，**50%**的人", "共<strong>3</strong>个，<strong>50%</strong>的人"],
])("the emphasis in %j is told from the rest", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each([
  ["Let $ y^2 - 4 $ be", "Let <inline>y^2 - 4</inline> be"],
  ["If $ n $ and $ f(x) = 2 $ hold", "If <inline>n</inline> and <inline>f(x) = 2</inline> hold"],
  [r`H$_2$O, 2$\times$3`, r`H<inline>_2</inline>O, 2<inline>\times</inline>3`],
  ["$5 for each $n$, the $k$th", "$5 for each <inline>n</inline>, the <inline>k</inline>th"],
  ["$2x + 1$ and $price - cost$", "<inline>2x + 1</inline> and <inline>price - cost</inline>"],
  ["设$x$为$(0, 1)$中的数", "设<inline>x</inline>为<inline>(0, 1)</inline>中的数"],
  ["So $`a^2`$ holds", "So <inline>a^2</inline> holds"],
  [r`It is \boxed{\frac{1}{2}}.`, r`It is <inline>\boxed{\frac{1}{2}}</inline>.`],
  [r`\[see the note\] there`, "[see the note] there"],
  ["$$\n\nx = 1\n\n- y\n\n$$", "<display>x = 1\n\n- y</display>"],
  ["\\[\n\nx\n\n\\]", "<display>x</display>"],
  ["$$\nx\n- y\n$$ holds", "<display>x\n- y</display><p>holds"],
  ["```math\nx^2\n```", "<display>x^2</display>"],
  [
    "So\n\\begin{align*}\nx &= 1 \\\\\n\n- y &= 2\n\\end{align*}",
    "So</p><display>\\begin{align*}\nx &= 1 \\\\\n\n- y &= 2\n\\end{align*}</display>",
  ],
  ["$$\n\nSome **bold** words\n\n$$", "$$</p><p>Some <strong>bold</strong> words</p><p>$$"],
])("the maths in %j is found", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each([
  ["| $|x|$ | size |", ["<inline>|x|</inline>", "size"]],
  [r`| \(P(A|B)\) | given |`, ["<inline>P(A|B)</inline>", "given"]],
  [r`| $\|v\|$ | $P(A\|B)$ |`, [r`<inline>\|v\|</inline>`, "<inline>P(A|B)</inline>"]],
  ["| `a || b` | `c \\| d` |", ["<code>a || b</code>", "<code>c | d</code>"]],
  ["| ` | tick ` |", ["`", "tick `"]],
  ["|$5|$10|", ["$5", "$10"]],
  ["| $ | $$ |", ["$", "$$"]],
  ["| one | two | three | four | |", ["one", "two | three | four"]],
  ["| one <br> two | `<br>` |", ["one<br/>two", "<code><br></code>"]],
])("the row %j keeps its cells", (row, expected) => {
  const cells = shown(`| $|a|$ | b |\n|---|---|\n${row}`).matchAll(/<td[^>]*>(.*?)<\/td>/g);
  expect([...cells].map(([, cell]) => cell)).toEqual(expected);
});

test.each([
  ["见https://a.test/b。然后", "https://a.test/b"],
  ["（https://a.test/b）和", "https://a.test/b"],
  ["访问www.a.test，再", "http://www.a.test"],
  ["https://a.test/docs에서 확인", "https://a.test/docs"],
  ["**https://a.test**를", "https://a.test"],
  ["https://a.test/wiki/2008年，", "https://a.test/wiki/2008年"],
  ["https://a.test/__init__.py?$top=1&$skip=2", "https://a.test/__init__.py?$top=1&$skip=2"],
])("the address in %j ends in the right place", (text, address) => {
  expect(/href="(.*?)"/.exec(shown(text))?.[1]).toBe(address);
});

test.each([
  ["Tea.[^1]\n[^1]: Lee1999\n[^2]: Not *cited*", "Tea.[1]¶[1] Lee1999¶[2] Not cited"],
  ["Tea.[^a]\n\n[^a]: One\n\n    and two", "Tea.[a]¶[a] Oneand two"],
  ['[1]: https://a.test "The source"', '[1]: https://a.test "The source"'],
  [
    "Costs 5[1][2]\n\n[1]: https://a.test\n[2]: https://b.test",
    "Costs 5[1][2]¶[1]: https://a.test¶[2]: https://b.test",
  ],
  ['[Docs](https://a.test "Second edition")', "Docs (Second edition)"],
  ["![A *red* bar](chart.png)", "![A red bar](chart.png)"],
  ["- > 25 kg", "> 25 kg"],
  ["```js title=a.js\nx\n```", "js title=a.jsx"],
])("the notes and labels of %j can be read", (text, expected) => {
  const markup = html(text)
    .replaceAll("</p><p>", "¶")
    .replace(/<button.*<\/button>/, "");
  expect(unescaped(markup.replace(/<[^>]*>/g, ""))).toBe(expected);
});

test.each([
  ["3. a\n2. b\n1. c", ["3", "2", "1"]],
  ["1. a\n1. b\n3. c", ["1", "1", "3"]],
  ["1. a\n1. b", []],
])("the list %j keeps its numbers", (text, numbers) => {
  expect(html(text).match(/(?<=value=")\d+/g) ?? []).toEqual(numbers);
});

test.each([
  ["Django هو إطار عمل للويب", "rtl"],
  ["Visual Studio Code הוא עורך", "rtl"],
  ["استخدم React Native مع npm install", "rtl"],
  ["`npm install left pad` ثم شغل", "rtl"],
  ["שלום is how people greet", "ltr"],
  ["Say שלום", "ltr"],
  ["12 + 3", undefined],
])("%j runs %s", (text, direction) => {
  expect(directionOf(text)).toBe(direction);
});

test("no prefix of a reply in these notations shows a mark, or strikes anything out", () => {
  const reply = [
    "**提示：**需要3~5天，约10~20元。[^1]",
    "\\begin{align}\nx &= 1 \\\\\ny &= 2\n\\end{align}",
    "$$\n\nx^2\n\n$$",
    r`So $ y^2 $ is \boxed{4} here.`,
    "[^1]: Lee",
  ].join("\n\n");
  const prefixes = [...reply].map((_, length) => html(reply.slice(0, length), true));
  const outsideFormulas = prefixes.map((prefix) => prefix.replace(/<(inline|display)>[^<]*/g, ""));
  expect(outsideFormulas.filter((text) => /[*$\\^]|<del>/.test(text))).toEqual([]);
});

// Each W becomes a word of its own, and each N a number of its own.
const INLINE = [
  ...["W", "W", " W ", "N", " ", "字W", "。", "（W）", "שW"],
  ...[
    "*",
    "**",
    "_",
    "__",
    "~",
    "~~",
    "`",
    "$",
    "$$",
    "|",
    "\\",
    "[",
    "]",
    "(",
    ")",
    "<",
    ">",
    "!",
    '"',
    ":",
  ],
  ...["N~N", "$N", "N$", "N*N", "__W__", "`W|W`", "$W|W$", r`\(W\)`, r`C:\W\_W`, "[^W]", "[^N]", "[W][ref]"],
  ...["[W](W)", '[W](https://a.test "W")', '![W](https://a.test "W")', "![W](W 'W')", "https://a.test/W"],
  ...["<W>", '<a title="W">', "<!-- W -->", "<W:W>", "W@W.test"],
];
const LINE_STARTS = [
  ...["", "", "", "\n", "\n", "# ", "> ", "- ", "  - ", "N. ", "N) ", "- [ ] ", "    ", "| ", "| W | W | "],
  ...["[^W]: ", "[W]: ", "[W]: https://a.test/W\n", '[ref]: https://a.test "W"\n', "[W]: W (W)\n"],
  ...[
    "\n| W | W |\n|---|---|\n",
    "```",
    "```\n",
    "$$\n",
    "\\[\n",
    "\\]\n",
    "---\n",
    "===\n",
    "<div>",
    "<!--",
  ],
];

const line = fc.tuple(
  fc.constantFrom(...LINE_STARTS),
  fc.array(fc.constantFrom(...INLINE), { maxLength: 6 }),
);
const replies = fc.array(line, { maxLength: 8 }).map((lines) => {
  let count = 100;
  const template = lines.map(([start, rest]) => start + rest.join("")).join("\n");
  return template.replace(/[WN]/g, (kind) => (kind === "W" ? `w${count++}x` : `${count++}`));
});

/** The text on the page, with the numbers of list items and the targets of links. */
function readable(text: string, growing: boolean): string {
  return html(text, growing).replace(/<[^>]*>/g, (tag) => tag.match(/(?<=(?:value|href)=")[^"]*/)?.[0] ?? "");
}

test.each([false, true])("no letter or digit of a reply disappears (growing: %s)", (growing) => {
  const property = fc.property(replies, (reply) => {
    // A growing reply holds back the open marks of its last block only.
    const page = readable(growing ? `${reply}\n\nAnd so on` : reply, growing);
    const written = reply.match(/w\d{3}x|\d{3}|[字ש]/g) ?? [];
    expect(written.filter((word) => !page.includes(word))).toEqual([]);
    expect(page).not.toMatch(/[\ufdd0-\ufdef]/);
  });
  fc.assert(property, { seed: 1, numRuns: runs(1000) });
});
