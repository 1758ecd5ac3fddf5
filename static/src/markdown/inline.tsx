import type { Links, MarkedToken, Token } from "marked";
import { type ComponentChild, createContext, h } from "preact";
import { useContext, useMemo } from "preact/hooks";
import { decodeEntities } from "./entities.ts";
import type { FootnoteToken } from "./footnote-syntax.ts";
import { lexInline } from "./lexer.ts";
import { renderLink } from "./link.tsx";
import { Maths } from "./maths.tsx";
import type { MathsToken } from "./maths-syntax.ts";
import { proseCut, usePieces } from "./pieces.ts";
import { mend } from "./unfinished.ts";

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
  const token = any as MarkedToken | MathsToken | FootnoteToken;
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
    case "image":
      return renderLink(token, renderAll(token.tokens));
    case "footnote-reference":
      return <sup>[{token.label}]</sup>;
    case "text":
      return decodeEntities(token.text);
    case "html":
    case "escape":
      return token.text;
    default:
      return null;
  }
}
