import { useMemo } from "preact/hooks";
import { t } from "../i18n.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { onNeed } from "./on-need.ts";
import { codePieces } from "./pieces.ts";

// A stored reply is highlighted in one go, which past this many pieces would stall the page.
const MOST_HIGHLIGHTED = 25;

const getHighlighter = onNeed(() => import("./highlight.ts"));

interface Props {
  code: string;
  language?: string;
  caption?: string;
}

export function CodeBlock({ code, language = "", caption = language }: Props) {
  return (
    <div class="code-block" dir="ltr">
      <div class="code-block-bar">
        <span class="truncated">{caption}</span>
        <CopyButton text={code} label={t("Copy code")} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines have to scroll by keyboard too */}
      <pre tabIndex={0}>
        {codePieces(code).map((piece, index) => (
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
  return html ? <code dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>;
}
