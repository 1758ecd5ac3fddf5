import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { onNeed } from "./on-need.ts";
import { codeCut, usePieces } from "./pieces.ts";

// A stored reply is highlighted in one go, which past this many pieces would stall the page.
const MOST_HIGHLIGHTED = 25;

const getHighlighter = onNeed(async () => (await import("./highlight.ts")).prepare());

interface Props {
  code: string;
  language?: string;
  caption?: string;
}

export function CodeBlock({ code, language = "", caption = language }: Props) {
  const pieces = usePieces(code, codeCut);
  return (
    <div class="code-block" dir="ltr">
      <div class="code-block-bar">
        <span class="truncated">{caption}</span>
        <CopyButton text={code} label={t("Copy code")} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines have to scroll by keyboard too */}
      <pre tabIndex={0}>
        {pieces.map((piece, index) => (
          <Piece key={index} code={piece} language={index < MOST_HIGHLIGHTED ? language : ""} />
        ))}
      </pre>
    </div>
  );
}

function Piece({ code, language }: { code: string; language: string }) {
  const highlighter = language && getHighlighter();
  const html = useMemo(
    () => (typeof highlighter === "string" ? null : highlighter.highlight(code, language)),
    [highlighter, code, language],
  );
  return html ? <Highlighted html={html} /> : <code>{code}</code>;
}

function Highlighted({ html }: { html: string }) {
  const holder = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (holder.current) replaceChangedEnd(holder.current, html);
  }, [html]);
  return <code ref={holder} />;
}

/** The nodes before the first change stay, and with them their styles and any selection. */
function replaceChangedEnd(element: HTMLElement, html: string): void {
  const template = document.createElement("template");
  template.innerHTML = html;
  const shown = [...element.childNodes];
  const wanted = [...template.content.childNodes];
  let same = 0;
  while (shown[same]?.isEqualNode(wanted[same] ?? null)) same++;
  for (const node of shown.slice(same)) node.remove();
  element.append(...wanted.slice(same));
}
