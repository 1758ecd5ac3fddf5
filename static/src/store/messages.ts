import { type ReadonlySignal, type Signal, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import { isNotFound } from "../server/errors.ts";
import { type Command, type Delivery, isFinished, type Message } from "../server/types.ts";
import { LiveReply } from "./live-reply.ts";
import { hasReferences } from "./references.ts";

/** Every message that this tab has seen, by id. Unfinished ones are followed, whether or not on screen. */
export class Messages {
  private readonly byId = new Map<string, Signal<Message>>();
  private readonly live = new Map<string, LiveReply>();

  constructor(
    private readonly api: Pick<Api, "message">,
    private readonly send: (command: Command) => void,
  ) {}

  /** Takes a message from a response or an event, which may be older than what is known. */
  receive(fetched: Message): ReadonlySignal<Message> {
    const message = this.byId.get(fetched.id);
    if (!message) return this.add(fetched);
    if (isFinished(fetched) || fetched.metadata.withheld) {
      this.unfollow(fetched.id);
      message.value = fetched;
    } else {
      this.live.get(fetched.id)?.receiveFetched(fetched);
    }
    return message;
  }

  hear(delivery: Delivery): void {
    const id = delivery.stream;
    const reply = id && this.live.get(id);
    if (!reply) return;
    if (delivery.type === "frames") {
      reply.receiveFrames(delivery.seq, delivery.frames);
    } else if (delivery.type === "end") {
      reply.receiveEnd(delivery.status, delivery.cursor);
      if (this.hasFinished(id)) this.finish(id);
    } else if (delivery.type === "error") {
      reply.joinFailed(delivery.code);
      void this.refresh(id);
    }
  }

  rejoin(): void {
    for (const reply of this.live.values()) reply.join();
  }

  /** When the socket fails, only the stored message can tell how far the reply has come. */
  async refresh(id: string): Promise<void> {
    try {
      const fetched = await this.api.message(id);
      if (this.byId.has(id)) this.receive(fetched);
    } catch (error) {
      // Any other failure is made up for by the next join.
      if (isNotFound(error)) this.unfollow(id);
    }
  }

  forget(id: string): void {
    this.unfollow(id);
    this.byId.delete(id);
  }

  private add(fetched: Message): Signal<Message> {
    const message = signal(fetched);
    this.byId.set(fetched.id, message);
    if (!isFinished(fetched)) {
      const reply = new LiveReply(message, this.send);
      this.live.set(fetched.id, reply);
      reply.join();
    }
    return message;
  }

  /** Frames only refer to what a reply took from elsewhere. The server fills that in for each reader. */
  private finish(id: string): void {
    this.live.delete(id);
    if (this.byId.get(id)?.peek().parts.some(hasReferences)) void this.refresh(id);
  }

  private hasFinished(id: string): boolean {
    const message = this.byId.get(id);
    return message !== undefined && isFinished(message.peek());
  }

  private unfollow(id: string): void {
    this.live.get(id)?.leave();
    this.live.delete(id);
  }
}
