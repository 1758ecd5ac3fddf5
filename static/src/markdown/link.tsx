import { Image } from "lucide-preact";
import type { Tokens } from "marked";
import type { ComponentChild } from "preact";
import { t } from "../i18n.ts";
import { decodeEntities } from "./entities.ts";
import { SAFE_ADDRESS } from "./inline-syntax.ts";

/** An image is a link too. Loading it would let a model send the conversation to any host, inside the address. */
export function renderLink(token: Tokens.Link | Tokens.Image, label: ComponentChild): ComponentChild {
  const isBare = !/^!?\[/.test(token.raw);
  if (!SAFE_ADDRESS.test(token.href)) return isBare ? token.raw : asWritten(token, label);
  const address = isBare ? token.href : decodeEntities(token.href);
  // A reference's title is shown with its definition.
  const title = token.raw.endsWith(")") && token.title !== token.text && token.title;
  return (
    <>
      <a href={address} title={address} target="_blank" rel="noopener noreferrer nofollow">
        {isBare ? token.text : renderLabel(token, label)}
      </a>
      {title && ` (${decodeEntities(title)})`}
    </>
  );
}

function renderLabel({ type, text }: Tokens.Link | Tokens.Image, label: ComponentChild): ComponentChild {
  if (type === "image") return [<Image key="icon" />, text ? label : t("Image")];
  // Without its brackets, the citation in "costs 5[1]" would read as 51.
  return /^\d+$/.test(text) ? `[${text}]` : label;
}

/** What leads nowhere may be no link at all, as in `handlers[i](event)`. */
function asWritten({ type, raw, tokens }: Tokens.Link | Tokens.Image, label: ComponentChild): ComponentChild {
  const opening = type === "image" ? "![" : "[";
  const written = opening + tokens.map((token) => token.raw).join("");
  return raw.startsWith(written) ? [opening, label, raw.slice(written.length)] : raw;
}
