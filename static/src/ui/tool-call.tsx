import { Wrench } from "lucide-preact";
import type { ToolPart } from "../fold/types.ts";
import { t } from "../i18n.ts";
import { Note } from "./note.tsx";

export function ToolCall({ name, call, live }: { name: string; call: ToolPart; live: boolean }) {
  return (
    <Note icon={Wrench}>
      <bdi>{name}</bdi> · {stateOf(call, live)}
    </Note>
  );
}

function stateOf(call: ToolPart, live: boolean): string {
  if (call.state === "output-available") return t("Done.");
  if (call.state === "output-denied") return t("Not allowed.");
  if (call.state === "output-error") return t("Failed. {reason}", { reason: call.errorText });
  if (!live) return t("Not finished.");
  return call.state === "approval-requested" ? t("Waiting for approval.") : t("Under way…");
}
