import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { t } from "../i18n.ts";
import { CopyButton } from "../ui/copy-button.tsx";

// A growing block is highlighted afresh at each paint, which past this length would stall the page.
const LONGEST_HIGHLIGHTED = 12_000;

const highlighter = signal<typeof import("./highlight.ts") | null>(null);

async function loadHighlighter(): Promise<void> {
  // Without it, the code is still there to read.
  highlighter.value ??= await import("./highlight.ts").catch(() => null);
}

interface Props {
  code: string;
  language?: string;
  caption?: string;
}

export function CodeBlock({ code, language = "", caption = language }: Props) {
  const html = useHighlighted(code, language);
  return (
    <div class="code-block">
      <div class="code-block-bar">
        <span>{caption}</span>
        <CopyButton text={code} label={t("Copy code")} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: long lines have to scroll by keyboard too */}
      <pre tabIndex={0}>
        {html ? <code dangerouslySetInnerHTML={{ __html: html }} /> : <code>{code}</code>}
      </pre>
    </div>
  );
}

function useHighlighted(code: string, language: string): string | null | undefined {
  useEffect(() => {
    if (language) void loadHighlighter();
  }, [language]);
  const highlight = code.length <= LONGEST_HIGHLIGHTED ? highlighter.value?.highlight : undefined;
  return useMemo(() => highlight?.(code, language), [highlight, code, language]);
}
