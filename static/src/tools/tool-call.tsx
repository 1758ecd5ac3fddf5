import { Ban, Bot, CircleAlert, Hand, type LucideIcon, Wrench } from "lucide-preact";
import { useRef } from "preact/hooks";
import { t } from "../i18n.ts";
import { isFinished, type Message } from "../server/types.ts";
import { awaitsApproval, awaitsResult, type Call, subAgentOf } from "../store/calls.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Approval } from "./approval.tsx";
import { Input, Outcome, Prompt } from "./call-details.tsx";
import { revealUnseen } from "./spell-out.ts";
import { SubAgent } from "./sub-agent.tsx";

const TASK = "task";
const TITLE_CHARACTERS = 200;

export function ToolCall({ call, reply }: { call: Call; reply: Message }) {
  const line = useRef<HTMLElement>(null);
  const isPending = !isFinished(reply) && awaitsResult(call);
  const subAgent = subAgentOf(call, reply.parts);
  return (
    <div class="tool-call">
      <Disclosure lineRef={line} line={<Line call={call} reply={reply} isPending={isPending} />}>
        {subAgent ? <Prompt call={call} /> : <Input call={call} />}
        {subAgent && <SubAgent id={subAgent} conversation={reply.conversation} isAwaited={isPending} />}
        <Outcome call={call} />
      </Disclosure>
      {isPending && awaitsApproval(call) && (
        // The buttons go away with the answer, and would drop the focus.
        <Approval call={call} reply={reply} onAnswer={() => line.current?.focus({ preventScroll: true })} />
      )}
    </div>
  );
}

function Line({ call, reply, isPending }: { call: Call; reply: Message; isPending: boolean }) {
  const Icon = iconOf(call);
  const isWorking = isPending && reply.status !== "waiting";
  return (
    <>
      <Icon class={isWorking ? "breathing" : undefined} />
      <bdi class="truncated name">{titleOf(call)}</bdi>
      <span class={`state ${call.state}`}>{` · ${stateOf(call, reply)}`}</span>
    </>
  );
}

function iconOf({ state, toolName }: Call): LucideIcon {
  if (state === "approval-requested") return Hand;
  if (state === "output-denied") return Ban;
  if (state === "output-error") return CircleAlert;
  return toolName === TASK ? Bot : Wrench;
}

function titleOf({ toolName, input }: Call): string {
  if (toolName !== TASK) return revealUnseen(toolName);
  const title = (input as { title?: unknown } | undefined)?.title;
  if (typeof title !== "string" || !title) return t("Sub-agent");
  return t("Sub-agent: {title}", { title: title.slice(0, TITLE_CHARACTERS) });
}

function stateOf({ state, approval }: Call, reply: Message): string {
  if (state === "output-available") return t("Done");
  if (state === "output-error") return t("Failed");
  if (state === "output-denied" || approval?.approved === false) return t("Not allowed");
  if (isFinished(reply)) return t("Not finished");
  if (state === "approval-requested") return t("Waiting for approval");
  if (state === "input-streaming") return t("Preparing…");
  // An allowed call runs only when every request has its answer.
  return reply.status === "waiting" ? t("Allowed") : t("Running…");
}
