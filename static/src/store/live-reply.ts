import type { Signal } from "@preact/signals";
import { Fold } from "../fold/fold.ts";
import type { Frame, Part } from "../fold/types.ts";
import { Retry } from "../server/retry.ts";
import type { Command, Message, Metadata, Status } from "../server/types.ts";

/** Follows one unfinished reply's stream, and keeps its message up to date. */
export class LiveReply {
  private fold = new Fold();
  private caughtUp = false;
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
  receiveFetched({ parts, metadata, status }: Message): void {
    if (status !== "queued") this.update({ status });
    if (extent(parts) <= extent(this.message.peek().parts)) return;
    this.caughtUp = false;
    this.update({ parts, metadata });
  }

  joinFailed(code: string): void {
    if (code === "bad_cursor") {
      this.fold = new Fold();
      this.caughtUp = false;
    }
    this.rejoin.schedule();
  }

  private apply(frame: Frame): void {
    this.fold.apply(frame);
    if (frame.type === "error") this.error = { message: frame.errorText };
  }

  private show(): void {
    const { parts, status } = this.message.peek();
    this.caughtUp ||= extent(this.fold.parts) >= extent(parts);
    if (this.caughtUp) this.update({ ...this.folded, status: status === "queued" ? "streaming" : status });
  }

  private get folded(): Pick<Message, "parts" | "metadata"> {
    return { parts: this.fold.parts, metadata: (this.fold.metadata ?? {}) as Metadata };
  }

  private update(changes: Partial<Message>): void {
    this.message.value = { ...this.message.peek(), ...changes };
  }
}

/** How far a reply has got. A fetched message has no cursor to compare, but parts and their text grow. */
function extent(parts: readonly Part[]): number {
  return parts.reduce((sum, part) => sum + 1 + ("text" in part ? part.text.length : 0), 0);
}
