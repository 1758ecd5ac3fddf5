/** The fold's rules for tool parts. */

import { Draft } from "./draft.ts";
import { parsePartial } from "./partial-json.ts";
import { pick } from "./shapes.ts";
import type { Fields, FrameOf } from "./types.ts";

type Header = Omit<FrameOf<"tool-input-start">, "type">;

/** A reply's tool parts. Input belongs to the current step; a result may answer an earlier one. */
export class ToolCalls {
  private readonly inStep = new Map<string, Draft[]>(); // per id, at most one static and one dynamic call
  private readonly earlier = new Map<string, Draft>();
  private readonly inputs = new Map<string, { header: Header; text: string }>();
  private readonly approvals = new Map<string, Draft>();

  constructor(private readonly drafts: Draft[]) {}

  startStep(): void {
    for (const [id, calls] of this.inStep) for (const call of calls) this.earlier.set(id, call);
    this.inStep.clear();
  }

  resetStep(): void {
    this.inStep.clear();
    this.inputs.clear();
  }

  startInput(frame: FrameOf<"tool-input-start">): void {
    const header = { ...frame, providerExecuted: undefined, providerMetadata: undefined };
    this.inputs.set(frame.toolCallId, { header, text: "" });
    enter(this.callForInput(frame), "input-streaming", frame, { input: undefined });
  }

  appendInput(frame: FrameOf<"tool-input-delta">): void {
    const streamed = this.inputs.get(frame.toolCallId);
    if (!streamed) return;
    streamed.text += frame.inputTextDelta;
    const { header, text } = streamed;
    const input = header.inputEncoding === "text" ? text : () => parsePartial(text);
    const call = this.callForInput(header);
    // Input that outlives its step begins a new part. The SDK gives a dynamic one no rawInput yet.
    const withRaw = "state" in call.fields || !isDynamic(call);
    enter(call, "input-streaming", header, { input, rawInput: withRaw ? text : undefined });
  }

  acceptInput(frame: FrameOf<"tool-input-available">): void {
    enter(this.callForInput(frame), "input-available", frame);
  }

  rejectInput(frame: FrameOf<"tool-input-error">): void {
    const started = this.inStep.get(frame.toolCallId)?.[0];
    const dynamic = started ? isDynamic(started) : frame.dynamic;
    enter(this.callForInput({ ...frame, dynamic }), "output-error", frame);
  }

  requestApproval(frame: FrameOf<"tool-approval-request">): void {
    const call = this.find(frame.toolCallId);
    if (!call) return;
    call.set({ state: "approval-requested", approval: approvalOf(frame) });
    this.approvals.set(frame.approvalId, call);
  }

  answerApproval(frame: FrameOf<"tool-approval-response">): void {
    const call = this.approvals.get(frame.approvalId);
    const request = call?.fields.approval as Fields;
    if (!call || request.id !== frame.approvalId) return;
    const approval = { ...request, ...pick(frame, "approved", "reason") };
    call.set({ state: "approval-responded", approval, ...pick(frame, "providerExecuted") });
    keepProviderMetadata(call, frame);
  }

  succeed(frame: FrameOf<"tool-output-available">): void {
    const call = this.find(frame.toolCallId);
    if (call) enter(call, "output-available", frame);
  }

  fail(frame: FrameOf<"tool-output-error">): void {
    const call = this.find(frame.toolCallId);
    if (call) failCall(call, frame);
  }

  deny(frame: FrameOf<"tool-output-denied">): void {
    this.find(frame.toolCallId)?.set({ state: "output-denied" });
  }

  private find(id: string): Draft | undefined {
    return this.inStep.get(id)?.[0] ?? this.earlier.get(id);
  }

  private callForInput({ toolCallId, toolName, dynamic = false }: Header): Draft {
    const calls = this.inStep.get(toolCallId) ?? [];
    let call = calls.find((candidate) => isDynamic(candidate) === dynamic);
    if (!call) {
      call = new Draft({ toolCallId });
      this.inStep.set(toolCallId, [...calls, call]);
      this.drafts.push(call);
    }
    call.set(dynamic ? { type: "dynamic-tool", toolName } : { type: `tool-${toolName}` });
    return call;
  }
}

export function awaitsResult(draft: Draft): boolean {
  const { state, preliminary, toolCallId } = draft.fields;
  if (state === "output-available") return preliminary === true;
  return toolCallId !== undefined && !hasOutput(draft);
}

export function failCall(call: Draft, frame: Fields): void {
  enter(call, "output-error", frame, isDynamic(call) ? {} : pick(call.fields, "rawInput"));
}

function isDynamic(call: Draft): boolean {
  return call.fields.type === "dynamic-tool";
}

function hasOutput(call: Draft): boolean {
  return String(call.fields.state).startsWith("output-");
}

function enter(call: Draft, state: string, frame: Fields, fields: Fields = {}): void {
  // A part holds these only for as long as it is in the state that brought them.
  const { output, preliminary, errorText, rawInput, inputEncoding } = frame;
  const lasting = pick(frame, "input", "title", "toolMetadata", "providerExecuted");
  call.set({ state, output, preliminary, errorText, rawInput, inputEncoding, ...lasting, ...fields });
  keepProviderMetadata(call, frame);
}

function keepProviderMetadata(call: Draft, { providerMetadata }: Fields): void {
  const side = hasOutput(call) ? "result" : "call";
  if (providerMetadata) call.set({ [`${side}ProviderMetadata`]: providerMetadata });
}

function approvalOf(request: FrameOf<"tool-approval-request">): Fields {
  const fields = {
    id: request.approvalId,
    descriptor: request.approvalDescriptor,
    requestReason: request.reason,
    isAutomatic: request.isAutomatic || undefined,
  };
  const present = Object.entries(fields).filter(([, value]) => value != null);
  return { ...Object.fromEntries(present), ...pick(request, "inputSchemaInput", "signature") };
}
