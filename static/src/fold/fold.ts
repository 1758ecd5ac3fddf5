/**
 * The fold: turns a reply's frames into its message parts, as the AI SDK's client would.
 *
 * `streams/fold/__init__.py` is its twin on the server, and `tests/fold/` holds both to the SDK's results.
 */

import { Message } from "./message.ts";
import { conform } from "./shapes.ts";
import type { Frame, Part } from "./types.ts";

/**
 * Frames in, parts out, in time linear in the frames.
 *
 * A frame that is malformed, of an unknown type or about a part that is not there is skipped.
 * Whatever has not changed since the last read is the same object, so a view can compare by identity.
 */
export class Fold {
  private applied = 0;
  private message = new Message("");
  private lastRead: readonly Part[] = [];

  apply(frame: Frame): void {
    this.applied++;
    const known = conform(frame);
    if (!known) return;
    if (known.type === "start") this.begin(known.messageId ?? this.message.id);
    this.message.apply(known);
  }

  /** How many frames were applied, skipped ones too. */
  get cursor(): number {
    return this.applied;
  }

  get parts(): readonly Part[] {
    const parts = this.message.drafts.map((draft) => draft.read());
    if (!areSame(parts, this.lastRead)) this.lastRead = parts;
    return this.lastRead;
  }

  get metadata(): Record<string, unknown> {
    return this.message.metadata.read();
  }

  /** A `start` with a new id begins afresh. */
  private begin(messageId: string): void {
    if (messageId !== this.message.id) this.message = new Message(messageId);
  }
}

function areSame(left: readonly Part[], right: readonly Part[]): boolean {
  return left.length === right.length && left.every((part, index) => part === right[index]);
}
