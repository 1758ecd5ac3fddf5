import { Image } from "lucide-preact";
import type { Links, MarkedToken, Token } from "marked";
import { type ComponentChild, createContext, h } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { t } from "../i18n.ts";
import { lexInline } from "./lexer.ts";
import { Maths } from "./maths.tsx";
import type { MathsToken } from "./maths-syntax.ts";
import { LONGEST_PIECE, proseCut } from "./pieces.ts";
import { mend } from "./unfinished.ts";

const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;
const ENTITY = /&#?\w+;/g;
const LINE_BREAK = /^<br\s*\/?>$/i;

export const LinksContext = createContext<Links>({});

/** The text of a paragraph, item or cell: its first piece, and then the rest. */
export function Inline({ text, growing }: { text: string; growing: boolean }) {
  const start = text.slice(0, LONGEST_PIECE);
  const isLong = text.length > LONGEST_PIECE;
  const piece = useMemo(() => {
    if (isLong) return start.slice(0, proseCut(start));
    return growing ? mend(start) : start;
  }, [start, isLong, growing && !isLong]);
  const links = useContext(LinksContext);
  const children = useMemo(() => renderAll(lexInline(piece, links)), [piece, piece.includes("]") && links]);
  return (
    <>
      {children}
      {isLong && (
        <span class="next-piece">
          <Inline text={text.slice(piece.length)} growing={growing} />
        </span>
      )}
    </>
  );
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
