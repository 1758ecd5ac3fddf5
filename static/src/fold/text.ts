/** The fold's rules for text and reasoning parts. */

import { Draft } from "./draft.ts";
import { pick } from "./shapes.ts";
import type { FrameOf } from "./types.ts";

type Kind = "text" | "reasoning";

/** The open parts of one kind. Text and reasoning do not share ids. */
export class OpenTexts {
  private readonly open = new Map<string, Draft>();

  constructor(
    private readonly kind: Kind,
    private readonly drafts: Draft[],
  ) {}

  start({ id, providerMetadata }: FrameOf<`${Kind}-start`>): void {
    const draft = new Draft({ type: this.kind, text: "", state: "streaming", providerMetadata });
    if (this.kind === "reasoning") draft.set({ id });
    this.drafts.push(draft);
    this.open.set(id, draft);
  }

  append(frame: FrameOf<`${Kind}-delta`>): void {
    const draft = this.open.get(frame.id);
    draft?.set({ text: draft.fields.text + frame.delta, ...pick(frame, "providerMetadata") });
  }

  end(frame: FrameOf<`${Kind}-end`>): void {
    this.open.get(frame.id)?.set({ state: "done", ...pick(frame, "providerMetadata", "citations") });
    this.open.delete(frame.id);
  }

  resetStep(): void {
    this.open.clear();
  }
}
