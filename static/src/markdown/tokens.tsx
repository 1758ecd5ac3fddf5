import { Image } from "lucide-preact";
import type { MarkedToken, Token, Tokens } from "marked";
import { type ComponentChild, h } from "preact";
import { t } from "../i18n.ts";
import { CodeBlock } from "./code-block.tsx";

const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;
const ENTITY = /&#?\w+;/g;
const LINE_BREAK = /^<br\s*\/?>$/i;

/** Tokens become elements directly. Raw HTML stays text, so what a model writes cannot become markup. */
export function renderToken(any: Token): ComponentChild {
  const token = any as MarkedToken;
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{renderAll(token.tokens)}</p>;
    case "heading":
      // The page's own title is the only h1.
      return h(`h${Math.min(token.depth + 1, 6)}`, { dir: "auto" }, renderAll(token.tokens));
    case "blockquote":
      return <blockquote>{renderAll(token.tokens)}</blockquote>;
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, renderAll(token.tokens));
    case "hr":
    case "br":
      return h(token.type, null);
    case "list":
      return renderList(token);
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled aria-label={t("Done")} />;
    case "table":
      return renderTable(token);
    case "code":
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0]} />;
    case "codespan":
      return <code>{token.text}</code>;
    case "link":
      return renderLink(token.href, renderAll(token.tokens));
    case "image":
      // Loading it would let a model send the conversation to any host, inside the address.
      return renderLink(token.href, [<Image key="icon" />, token.text || t("Image")]);
    case "html":
      return renderHtmlAsText(token);
    case "text":
      return token.tokens ? renderAll(token.tokens) : decodeEntities(token.text);
    case "escape":
      return token.text;
    default:
      return null;
  }
}

function renderAll(tokens: Token[]): ComponentChild[] {
  return tokens.map(renderToken);
}

function renderList({ ordered, start, items }: Tokens.List) {
  const children = items.map((item, index) => <li key={index}>{renderAll(item.tokens)}</li>);
  return h(ordered ? "ol" : "ul", { dir: "auto", start: ordered ? start : undefined }, children);
}

function renderTable({ header, rows }: Tokens.Table) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table has to scroll by keyboard too
    <div class="table-scroller" tabIndex={0}>
      <table dir="auto">
        <thead>{renderRow(header)}</thead>
        <tbody>{rows.map(renderRow)}</tbody>
      </table>
    </div>
  );
}

function renderRow(cells: Tokens.TableCell[]) {
  return (
    <tr>
      {cells.map((cell) => h(cell.header ? "th" : "td", { class: cell.align }, renderAll(cell.tokens)))}
    </tr>
  );
}

function renderLink(address: string, label: ComponentChild) {
  if (!SAFE_ADDRESS.test(address)) return label;
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer nofollow">
      {label}
    </a>
  );
}

function renderHtmlAsText({ text, block }: Tokens.HTML | Tokens.Tag) {
  // Markdown has no other way to break a line in a table cell.
  if (LINE_BREAK.test(text)) return <br />;
  return block ? <p class="verbatim">{text.trimEnd()}</p> : text;
}

function decodeEntities(text: string): string {
  return text.replace(ENTITY, (entity) => {
    const parsed = new DOMParser().parseFromString(`<body>${entity}`, "text/html");
    return parsed.body.textContent ?? entity;
  });
}
