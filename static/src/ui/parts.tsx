import { ChevronRight, Scissors } from "lucide-preact";
import type { Part } from "../fold/types.ts";
import { plural, t } from "../i18n.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { Note } from "./note.tsx";
import { ToolCall } from "./tool-call.tsx";
import { useSteadyText } from "./use-steady-text.ts";

interface Progress {
  label: string;
  fraction: number | null;
  done: boolean;
}

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}

/** Whether the part itself shows that work is going on. */
export function showsActivity(part: Part): boolean {
  if (part.type === "data-progress") return !(part.data as Progress).done;
  if (part.type === "text") return part.text.trim() !== "";
  return part.type === "reasoning" && part.state === "streaming" && part.text.trim() !== "";
}

export function PartView({ part, live }: { part: Part; live: boolean }) {
  switch (part.type) {
    case "text":
      return <Text text={part.text} growing={live && part.state === "streaming"} />;
    case "reasoning":
      return <Reasoning text={part.text} growing={live && part.state === "streaming"} />;
    case "dynamic-tool":
      return <ToolCall name={part.toolName} call={part} live={live} />;
    case "data-progress":
      return live && showsActivity(part) ? <ProgressBar {...(part.data as Progress)} /> : null;
    case "data-omitted":
      return <Omitted count={(part.data as { messages: number }).messages} />;
    default:
      return null;
  }
}

function Text({ text, growing }: { text: string; growing: boolean }) {
  return <Markdown text={useSteadyText(text, growing)} growing={growing} />;
}

function Reasoning({ text, growing }: { text: string; growing: boolean }) {
  // Some providers sign their reasoning and keep its text to themselves.
  if (text.trim() === "") return null;
  return (
    <details class="reasoning">
      <summary>
        <span class={growing ? "breathing" : ""}>{growing ? t("Thinking…") : t("Reasoning")}</span>
        <ChevronRight />
      </summary>
      <Text text={text} growing={growing} />
    </details>
  );
}

function ProgressBar({ label, fraction }: Progress) {
  return (
    <div class="progress">
      <span>{label}</span>
      {fraction !== null && <span>{t("{percent}%", { percent: Math.floor(fraction * 100) })}</span>}
      <progress key={fraction === null} aria-label={label} value={fraction ?? undefined} />
    </div>
  );
}

function Omitted({ count }: { count: number }) {
  return (
    <Note icon={Scissors}>
      {plural(
        "The oldest message did not fit, so the model has not seen it.",
        "The {count} oldest messages did not fit, so the model has not seen them.",
        count,
      )}
    </Note>
  );
}
