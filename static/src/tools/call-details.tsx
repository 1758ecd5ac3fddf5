import { useMemo, useState } from "preact/hooks";
import { t } from "../i18n.ts";
import type { Call } from "../store/calls.ts";
import { withoutReferences } from "../store/references.ts";
import { spellOut, spellOutInput } from "./spell-out.ts";

// Characters. Laying out more, and again with every frame, would make the page stutter.
const EXCERPT = 2000;

export function Input({ call }: { call: Call }) {
  const { rawInput } = call as { rawInput?: string };
  if (call.state !== "input-streaming") return <WholeInput call={call} />;
  const text = rawInput ?? "";
  const latest = text.length > EXCERPT ? `…${text.slice(1 - EXCERPT)}` : text;
  return <Excerpt label={t("Input")} text={latest} />;
}

function WholeInput({ call }: { call: Call }) {
  return <Excerpt label={t("Input")} text={useMemo(() => spellOutInput(call), [call.input, call.state])} />;
}

/** What a sub-agent was asked. The server has checked that it is text. */
export function Prompt({ call }: { call: Call }) {
  return <Excerpt label={t("Task")} text={(call.input as { prompt: string }).prompt} isProse />;
}

export function Outcome({ call }: { call: Call }) {
  if (call.state === "output-error") return <Excerpt label={t("Error")} text={call.errorText} isProse />;
  if (call.approval?.approved === false && call.approval.reason)
    return <Excerpt label={t("Reason")} text={call.approval.reason} isProse />;
  if (call.state !== "output-available") return null;
  if (typeof call.output === "string")
    return <Excerpt label={t("Result")} text={withoutReferences(call.output)} isProse />;
  return <Value label={t("Result")} value={call.output} />;
}

function Value({ label, value }: { label: string; value: unknown }) {
  return <Excerpt label={label} text={useMemo(() => spellOut(value), [value])} />;
}

function Excerpt({ label, text, isProse }: { label: string; text: string; isProse?: boolean }) {
  const [isWhole, setWhole] = useState(false);
  const isLong = text.length > EXCERPT;
  return (
    <figure class="excerpt">
      <figcaption>
        {label}
        {isLong && (
          <button type="button" class="text-button" onClick={() => setWhole(!isWhole)}>
            {isWhole ? t("Show less") : t("Show all")}
          </button>
        )}
      </figcaption>
      <pre dir={isProse ? "auto" : "ltr"}>{isLong && !isWhole ? `${text.slice(0, EXCERPT)}…` : text}</pre>
    </figure>
  );
}
