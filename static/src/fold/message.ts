import { Draft } from "./draft.ts";
import { Metadata } from "./metadata.ts";
import { OpenTexts } from "./text.ts";
import { awaitsResult, failCall, ToolCalls } from "./tools.ts";
import type { Fields, Frame, FrameOf } from "./types.ts";

type DataFrame = FrameOf<`data-${string}`>;
type Rules = { [Type in Frame["type"]]?: (frame: FrameOf<Type>) => void };

/** The message being folded, and the rule for each type of frame. */
export class Message {
  readonly drafts: Draft[] = [];
  readonly metadata = new Metadata();
  private readonly text = new OpenTexts("text", this.drafts);
  private readonly reasoning = new OpenTexts("reasoning", this.drafts);
  private readonly tools = new ToolCalls(this.drafts);
  private readonly data = new Map<string, Draft>();

  private readonly rules: Rules = {
    start: (frame) => this.mergeMetadata(frame),
    finish: (frame) => this.mergeMetadata(frame),
    "message-metadata": (frame) => this.mergeMetadata(frame),
    "start-step": () => this.startStep(),
    "reset-step": () => this.resetStep(),
    "text-start": (frame) => this.text.start(frame),
    "text-delta": (frame) => this.text.append(frame),
    "text-end": (frame) => this.text.end(frame),
    "reasoning-start": (frame) => this.reasoning.start(frame),
    "reasoning-delta": (frame) => this.reasoning.append(frame),
    "reasoning-end": (frame) => this.reasoning.end(frame),
    "tool-input-start": (frame) => this.tools.startInput(frame),
    "tool-input-delta": (frame) => this.tools.appendInput(frame),
    "tool-input-available": (frame) => this.tools.acceptInput(frame),
    "tool-input-error": (frame) => this.tools.rejectInput(frame),
    "tool-approval-request": (frame) => this.tools.requestApproval(frame),
    "tool-approval-response": (frame) => this.tools.answerApproval(frame),
    "tool-output-available": (frame) => this.tools.succeed(frame),
    "tool-output-error": (frame) => this.tools.fail(frame),
    "tool-output-denied": (frame) => this.tools.deny(frame),
    file: (frame) => this.add(frame),
    "reasoning-file": (frame) => this.add(frame),
    "source-url": (frame) => this.add(frame),
    "source-document": (frame) => this.add(frame),
    custom: (frame) => this.add(frame),
    "steering-message": (frame) => this.add(frame),
    "data-close-stranded": (frame) => this.closeStranded(frame),
  };

  constructor(readonly id: string) {}

  /** Takes only a frame that has been through `conform`. */
  apply(frame: Frame): void {
    const rule = this.rules[frame.type] as ((frame: Frame) => void) | undefined;
    if (rule) rule(frame);
    else this.putData(frame as DataFrame);
  }

  private add(fields: Fields): Draft {
    const draft = new Draft(fields);
    this.drafts.push(draft);
    return draft;
  }

  private mergeMetadata({ messageMetadata = {} }: Fields): void {
    this.metadata.merge(messageMetadata as Fields);
  }

  private startStep(): void {
    this.add({ type: "step-start" });
    this.tools.startStep();
  }

  private resetStep(): void {
    const stepStart = this.drafts.findLastIndex((draft) => draft.fields.type === "step-start");
    for (const dropped of this.drafts.splice(stepStart + 1)) this.data.delete(dataKey(dropped.fields));
    this.text.resetStep();
    this.reasoning.resetStep();
    this.tools.resetStep();
  }

  private putData(frame: DataFrame): void {
    if (frame.transient) return;
    const key = dataKey(frame);
    const existing = frame.id === undefined ? undefined : this.data.get(key);
    if (existing) existing.set({ data: frame.data });
    else this.data.set(key, this.add(frame));
  }

  /** The server ends with this frame when an open part's id was reused or forgotten. */
  private closeStranded({ data }: DataFrame): void {
    const errorText = typeof data === "string" ? data : "";
    for (const draft of this.drafts) {
      if (draft.fields.state === "streaming") draft.set({ state: "done" });
      else if (awaitsResult(draft)) failCall(draft, { errorText });
    }
  }
}

function dataKey({ type, id }: Fields): string {
  return JSON.stringify([type, id]);
}
