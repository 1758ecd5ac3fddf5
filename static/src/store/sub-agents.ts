import { type ReadonlySignal, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import { isNotFound, RequestError } from "../server/errors.ts";
import { Retry } from "../server/retry.ts";
import type { Message } from "../server/types.ts";
import type { Messages } from "./messages.ts";

/** The sub-agents' replies that the user has opened. No other is followed, or kept in memory. */
export class SubAgents {
  private readonly opened = new Map<string, SubAgent>();

  constructor(
    private readonly api: Pick<Api, "message">,
    private readonly messages: Messages,
  ) {}

  open(id: string, conversation: string): SubAgent {
    this.close(id);
    const subAgent = new SubAgent(id, conversation, this.api, this.messages);
    this.opened.set(id, subAgent);
    return subAgent;
  }

  close(id: string): void {
    this.opened.get(id)?.close();
    this.opened.delete(id);
  }

  closeAllIn(conversation: string): void {
    for (const [id, subAgent] of this.opened) if (subAgent.conversation === conversation) this.close(id);
  }

  reload(): void {
    for (const subAgent of this.opened.values()) void subAgent.fetch();
  }
}

export class SubAgent {
  readonly reply = signal<ReadonlySignal<Message> | "loading" | "missing">("loading");

  private readonly retry = new Retry(() => this.fetch());
  private isAwaited = false;
  private clock = 0;

  constructor(
    private readonly id: string,
    readonly conversation: string,
    private readonly api: Pick<Api, "message">,
    private readonly messages: Messages,
  ) {}

  /** Its id is known before it exists, so it is missing only once its caller no longer awaits it. */
  load({ isAwaited }: { isAwaited: boolean }): void {
    this.isAwaited = isAwaited;
    void this.fetch();
  }

  async fetch(): Promise<void> {
    const asked = ++this.clock;
    this.retry.cancel();
    try {
      const fetched = await this.api.message(this.id);
      if (asked === this.clock) this.reply.value = this.messages.receive(fetched);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      if (asked !== this.clock) return;
      if (isNotFound(error) && !this.isAwaited) this.close();
      else this.retry.schedule(error.retryAfterMs);
    }
  }

  close(): void {
    this.clock++;
    this.retry.cancel();
    this.messages.forget(this.id);
    this.reply.value = "missing";
  }
}
