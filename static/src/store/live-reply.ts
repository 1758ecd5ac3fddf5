import type { Signal } from "@preact/signals";
import { Fold } from "../fold/fold.ts";
import type { Frame, Part } from "../fold/types.ts";
import { Retry } from "../server/retry.ts";
import type { Command, Message, Metadata, Status } from "../server/types.ts";
import { awaitsApproval } from "./calls.ts";

/** A request for approval commits with the status, and so does the last answer. So the parts tell it. */
function statusOf(parts: readonly Part[]): Status {
  return parts.some(awaitsApproval) ? "waiting" : "streaming";
}

/** Follows one unfinished reply's stream, and keeps its message up to date. */
export class LiveReply {
  private fold = new Fold();
  private error: Message["error"] = null;
  private readonly rejoin = new Retry(() => this.join());

  constructor(
    private readonly message: Signal<Message>,
    private readonly send: (command: Command) => void,
  ) {}

  join(): void {
    this.rejoin.cancel();
    this.send({ type: "join", stream: this.message.peek().id, cursor: this.fold.cursor });
  }

  leave(): void {
    this.rejoin.cancel();
    this.send({ type: "leave", stream: this.message.peek().id });
  }

  /** A frame is applied only at the cursor: repeats are skipped, and a gap means joining again. */
  receiveFrames(seq: number, frames: Frame[]): void {
    if (seq > this.fold.cursor) {
      this.rejoin.schedule();
      return;
    }
    const fresh = frames.slice(this.fold.cursor - seq);
    if (fresh.length === 0) return;
    for (const frame of fresh) this.apply(frame);
    this.rejoin.reset();
    this.show();
  }

  receiveEnd(status: Status, cursor: number): void {
    if (cursor === this.fold.cursor) this.update({ ...this.folded, status, error: this.error });
    else this.rejoin.schedule();
  }

  /** Fetched parts are shown if they are further along, but frames are never folded onto them. */
  receiveFetched({ parts, metadata, cursor, status, removed_before, source_deleted }: Message): void {
    this.update({ removed_before, source_deleted });
    if (cursor >= this.message.peek().cursor) this.update({ parts, metadata, cursor });
    if (status !== "queued") this.update({ status: statusOf(this.message.peek().parts) });
  }

  joinFailed(code: string): void {
    if (code === "bad_cursor") this.fold = new Fold();
    this.rejoin.schedule();
  }

  private apply(frame: Frame): void {
    this.fold.apply(frame);
    if (frame.type === "error") this.error = { message: frame.errorText };
  }

  private show(): void {
    if (this.fold.cursor < this.message.peek().cursor) return;
    this.update({ ...this.folded, status: statusOf(this.fold.parts) });
  }

  private get folded(): Pick<Message, "parts" | "metadata" | "cursor"> {
    const { parts, metadata, cursor } = this.fold;
    return { parts, metadata: (metadata ?? {}) as Metadata, cursor };
  }

  private update(changes: Partial<Message>): void {
    this.message.value = { ...this.message.peek(), ...changes };
  }
}
