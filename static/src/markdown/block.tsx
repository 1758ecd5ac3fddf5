import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChild, h } from "preact";
import { useMemo } from "preact/hooks";
import { t } from "../i18n.ts";
import { CodeBlock } from "./code-block.tsx";
import { GROUP_SIZE, Groups } from "./groups.tsx";
import { Inline } from "./inline.tsx";
import { Maths } from "./maths.tsx";
import type { MathsToken, UnfinishedMathsToken } from "./maths-syntax.ts";
import { Table } from "./table.tsx";

/** An element looks for its direction only in children that have none, so nested blocks go without. */
type Direction = "auto" | undefined;

export function renderBlocks(tokens: Token[], growing: boolean, dir?: Direction): ComponentChild {
  const shown = tokens.filter(({ type }) => type !== "space" && type !== "checkbox");
  const last = growing ? tokens.at(-1) : undefined;
  const render = (token: Token, growing: boolean) => <Block token={token} growing={growing} dir={dir} />;
  return <Groups entries={shown} growing={last} render={render} />;
}

function Block({ token, growing, dir }: { token: Token; growing: boolean; dir: Direction }) {
  return useMemo(() => renderBlock(token, growing, dir), [token.raw, token.type, growing, dir]);
}

function renderBlock(any: Token, growing: boolean, dir: Direction) {
  const token = any as MarkedToken | MathsToken | UnfinishedMathsToken;
  switch (token.type) {
    // An item's text becomes a paragraph once its list has a blank line, and must keep its nodes then.
    case "text":
    case "paragraph":
    case "unfinished-maths":
      return h("p", { dir }, <Inline text={token.text} growing={growing} />);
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
      return <CodeBlock code={token.text.trimEnd()} language={token.lang?.split(/\s/)[0]} />;
    case "maths":
      return <Maths {...token} />;
    case "html":
      return h("p", { dir, class: "verbatim" }, token.text.trimEnd());
    default:
      return null;
  }
}

function renderList({ ordered, start, items }: Tokens.List, growing: boolean) {
  const children = (
    <Groups entries={items} growing={growing ? items.at(-1) : undefined} render={renderItem} />
  );
  // Only a list by role may have groups between itself and its items.
  const role = items.length > GROUP_SIZE ? "list" : undefined;
  return ordered ? h("ol", { role, start: Number(start) }, children) : h("ul", { role }, children);
}

function renderItem(item: Tokens.ListItem, growing: boolean) {
  return <Item item={item} growing={growing} />;
}

function Item({ item, growing }: { item: Tokens.ListItem; growing: boolean }) {
  return useMemo(
    () => (
      <li dir="auto" class={item.task ? "task" : undefined}>
        {item.task && <input type="checkbox" checked={item.checked} disabled aria-label={t("Done")} />}
        {renderBlocks(item.tokens.map(withoutCheckbox), growing)}
      </li>
    ),
    [item.raw, growing],
  );
}

/** In a list with blank lines, the lexer leaves the box in the item's text as well. */
function withoutCheckbox(token: Token): Token {
  const box = token.type === "paragraph" ? token.tokens?.[0] : undefined;
  if (box?.type !== "checkbox") return token;
  return { ...token, text: (token as Tokens.Paragraph).text.slice(box.raw.length) } as Token;
}
