import { Info, Scissors } from "lucide-preact";
import type { Part } from "../fold/types.ts";
import { plural, t } from "../i18n.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { isFinished, type Message } from "../server/types.ts";
import { awaitsResult } from "../store/calls.ts";
import { ToolCall } from "../tools/tool-call.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Note } from "../ui/note.tsx";
import { type Summarised, Summary } from "./summary.tsx";
import { useSteadyText } from "./use-steady-text.ts";

interface Progress {
  label: string;
  fraction: number | null;
  done: boolean;
}

export function textOf(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
}

/** Whether the parts themselves show that work is going on. Text from before a call does not. */
export function showActivity(parts: readonly Part[]): boolean {
  const lastCall = parts.findLastIndex(({ type }) => type === "dynamic-tool");
  return parts.some((part, index) => showsActivity(part) && (part.type !== "text" || index > lastCall));
}

function showsActivity(part: Part): boolean {
  if (part.type === "dynamic-tool") return awaitsResult(part);
  if (part.type === "data-progress") return !(part.data as Progress).done;
  if (part.type === "text") return part.text.trim() !== "";
  return part.type === "reasoning" && part.state === "streaming" && part.text.trim() !== "";
}

export function PartView({ part, reply }: { part: Part; reply: Message }) {
  const live = !isFinished(reply);
  switch (part.type) {
    case "text":
      return <Text text={part.text} growing={live && part.state === "streaming"} />;
    case "reasoning":
      return <Reasoning text={part.text} growing={live && part.state === "streaming"} />;
    case "dynamic-tool":
      return <ToolCall call={part} reply={reply} />;
    case "data-progress":
      return live && showsActivity(part) ? <ProgressBar {...(part.data as Progress)} /> : null;
    case "data-omitted":
      return <Omitted count={(part.data as { messages: number }).messages} />;
    case "data-notice":
      return <Note icon={Info}>{(part.data as { text: string }).text}</Note>;
    case "data-summary":
      return <Summary reply={reply} {...(part.data as Summarised)} />;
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
  const line = <span class={growing ? "breathing" : ""}>{growing ? t("Thinking…") : t("Reasoning")}</span>;
  return (
    <Disclosure line={line}>
      <Text text={text} growing={growing} />
    </Disclosure>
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
