import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";
import { t } from "../i18n.ts";
import { CodeBlock } from "./code-block.tsx";
import { directionOf } from "./direction.ts";
import type { FootnoteToken } from "./footnote-syntax.ts";
import { GROUP_SIZE, Groups } from "./groups.tsx";
import { Inline } from "./inline.tsx";
import { Maths } from "./maths.tsx";
import type { MathsToken, UnfinishedMathsToken } from "./maths-syntax.ts";
import { Table } from "./table.tsx";

const CLOSED_FENCE = /\n *(?:```|~~~)[`~]*\s*$/;

export function renderBlocks(tokens: Token[], growing: boolean): ComponentChild {
  const shown = tokens.filter(({ type }) => type !== "space" && type !== "checkbox");
  const last = growing ? tokens.at(-1) : undefined;
  const render = (token: Token, growing: boolean) => <Block token={token} growing={growing} />;
  return <Groups entries={shown} growing={last} render={render} />;
}

function Block({ token, growing }: { token: Token; growing: boolean }) {
  return useMemo(() => renderBlock(token, growing), [token.raw, token.type, growing]);
}

function renderBlock(any: Token, growing: boolean) {
  const token = any as MarkedToken | MathsToken | UnfinishedMathsToken | FootnoteToken;
  const dir = directionOf(token.raw);
  switch (token.type) {
    // An item's text becomes a paragraph once its list has a blank line, and must keep its nodes then.
    case "text":
    case "paragraph":
    case "unfinished-maths":
      return h("p", { dir }, <Inline text={token.text} growing={growing} />);
    case "footnote":
      return h(
        "p",
        { dir, class: "footnote" },
        `[${token.label}] `,
        <Inline text={token.text} growing={growing} />,
      );
    // Models list their sources as definitions, often with nothing that refers to them.
    case "def":
      return h("p", { dir, class: "footnote" }, <Inline text={token.raw.trim()} growing={growing} />);
    case "heading":
      // The page's own title is the only h1. Models skip levels, so to a screen reader all have the same.
      return h(
        `h${Math.min(token.depth + 1, 6)}`,
        { dir, "aria-level": 3 },
        <Inline text={token.text} growing={growing} />,
      );
    case "blockquote":
      return <blockquote dir={dir}>{renderBlocks(token.tokens, growing)}</blockquote>;
    case "hr":
      return <hr />;
    case "list":
      return renderList(token, growing);
    case "table":
      return <Table table={token} growing={growing} />;
    case "code":
      return renderCode(token);
    case "maths":
      return <Maths {...token} />;
    case "html":
      return h("p", { dir, class: "verbatim" }, token.text.trimEnd());
    default:
      return null;
  }
}

function renderCode({ raw, text, lang }: Tokens.Code) {
  if (lang === "math" && CLOSED_FENCE.test(raw)) return <Maths type="maths" raw={text} tex={text} display />;
  return <CodeBlock code={text.trimEnd()} language={lang?.split(/\s/)[0]} caption={lang} />;
}

function renderList({ ordered, start, items }: Tokens.List, growing: boolean) {
  // Writing "1." before every item is Markdown's way to ask for counting. Other numbers mean themselves.
  const counts = items.every((item) => numberOf(item) === "1");
  const renderItem = (item: Tokens.ListItem, growing: boolean) => (
    <Item item={item} number={counts ? undefined : numberOf(item)} growing={growing} />
  );
  const children = (
    <Groups entries={items} growing={growing ? items.at(-1) : undefined} render={renderItem} />
  );
  // Only a list by role may have groups between itself and its items.
  const role = items.length > GROUP_SIZE ? "list" : undefined;
  return ordered ? h("ol", { role, start: Number(start) }, children) : h("ul", { role }, children);
}

function numberOf({ raw }: Tokens.ListItem): string | undefined {
  return /^ *(\d+)/.exec(raw)?.[1];
}

function Item({ item, number, growing }: { item: Tokens.ListItem; number?: string; growing: boolean }) {
  return useMemo(
    () => (
      <li
        dir={directionOf(item.text.split("\n", 1).join())}
        class={item.task && !number ? "task" : undefined}
        value={number}
        style={number && markerStyle(number)}
      >
        {item.task && <input type="checkbox" checked={item.checked} disabled aria-label={t("Done")} />}
        {renderBlocks(item.tokens.map(withoutCheckbox), growing)}
      </li>
    ),
    [item.raw, number, growing],
  );
}

/** A year needs more room than the indent has, and "007" keeps its zeros. */
function markerStyle(number: string) {
  if (number.length < 3 && !number.startsWith("0")) return undefined;
  return { "--digits": String(number.length), listStyleType: `"${number}. "` };
}

/** In a list with blank lines, the lexer leaves the box in the item's text as well. */
function withoutCheckbox(token: Token): Token {
  const box = token.type === "paragraph" ? token.tokens?.[0] : undefined;
  if (box?.type !== "checkbox") return token;
  return { ...token, text: (token as Tokens.Paragraph).text.slice(box.raw.length) } as Token;
}
