import { Image } from "lucide-preact";
import type { Links, MarkedToken, Token } from "marked";
import { type ComponentChild, createContext, h } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { t } from "../i18n.ts";
import { lexInline } from "./lexer.ts";
import { Maths } from "./maths.tsx";
import type { MathsToken } from "./maths-syntax.ts";
import { proseCut, usePieces } from "./pieces.ts";
import { mend } from "./unfinished.ts";

const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;
const ENTITY = /&#?\w+;/g;
const LINE_BREAK = /^<br\s*\/?>$/i;

export const LinksContext = createContext<Links>({});

/** The text of a paragraph, item or cell. */
export function Inline({ text, growing }: { text: string; growing: boolean }) {
  const pieces = usePieces(text, proseCut);
  return pieces.map((piece, index) => {
    const shown = <Piece key={index} text={piece} growing={growing && index === pieces.length - 1} />;
    return index === 0 ? shown : h("span", { key: index, class: "next-piece" }, shown);
  });
}

function Piece({ text, growing }: { text: string; growing: boolean }) {
  const links = useContext(LinksContext);
  const shown = growing ? mend(text) : text;
  return useMemo(() => renderAll(lexInline(shown, links)), [shown, shown.includes("]") && links]);
}

function renderAll(tokens: Token[]) {
  return <>{tokens.map(renderToken)}</>;
}

/** Tokens become elements directly. Raw HTML stays text, so what a model writes cannot become markup. */
function renderToken(any: Token): ComponentChild {
  const token = any as MarkedToken | MathsToken;
  switch (token.type) {
    case "strong":
    case "em":
    case "del":
      return h(token.type, null, renderAll(token.tokens));
    case "br":
      return <br />;
    case "codespan":
      return <code dir="ltr">{token.text}</code>;
    case "maths":
      return <Maths {...token} />;
    case "link":
      return renderLink(token.href, renderAll(token.tokens));
    case "image":
      // Loading it would let a model send the conversation to any host, inside the address.
      return renderLink(token.href, [<Image key="icon" />, token.text || t("Image")]);
    case "html":
      // Markdown has no other way to break a line in a table cell.
      return LINE_BREAK.test(token.text) ? <br /> : token.text;
    case "text":
      return decodeEntities(token.text);
    case "escape":
      return token.text;
    default:
      return null;
  }
}

function renderLink(address: string, label: ComponentChild) {
  if (!SAFE_ADDRESS.test(address)) return label;
  return (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer nofollow">
      {label}
    </a>
  );
}

/** Only the entities reach the browser's parser, and all at once, since each call makes a document. */
function decodeEntities(text: string): string {
  const entities = text.match(ENTITY);
  if (!entities) return text;
  const { body } = new DOMParser().parseFromString(entities.map((one) => `<p>${one}`).join(""), "text/html");
  const decoded = [...body.children].map(({ textContent }) => textContent);
  return text.replace(ENTITY, (entity) => decoded.shift() ?? entity);
}
