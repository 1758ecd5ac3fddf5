import { batch, type Signal, signal } from "@preact/signals";
import { v4 as uuid } from "uuid";
import { type Problem, RequestError } from "../server/errors.ts";
import { Retry } from "../server/retry.ts";
import type { NewMessage } from "../server/types.ts";
import type { Draft } from "./drafts.ts";
import type { Original } from "./edits.ts";
import type { Shelf } from "./shelf.ts";

export interface Unsent extends Draft {
  /** The idempotency key: however often the request is repeated, the server stores one message. */
  id: string;
  /** `null` until the new chat that it starts has been created. */
  conversation: string | null;
  /** Set if it is an edit. */
  replaces?: Original;
  /** The model that was picked when it was written, if one was. */
  model?: string;
  order: number;
  /** Whether it is for a temporary chat, and so is kept in memory only. */
  temporary: boolean;
  problem?: Problem;
}

export function isSendable({ problem }: Unsent): boolean {
  return !problem || problem.temporary;
}

function bodyOf({ id, text, model, files, replaces }: Unsent): NewMessage {
  return { id, text, model, parent: replaces?.parent, attachments: files.map((file) => file.id) };
}

export interface Courier {
  isTemporary(conversation: string | null): boolean;
  pickedModel(conversation: string | null): string | undefined;
  createConversation(key: string, temporary: boolean): Promise<string>;
  conversationCreated(id: string): void;
  deliver(conversation: string, message: NewMessage): Promise<void>;
}

/** Keeps each message until the server has confirmed it, and sends a conversation's in order. */
export class Outbox {
  private readonly all: Signal<Unsent[]>;
  private readonly underway = new Map<string, Retry>();

  constructor(
    private readonly courier: Courier,
    private readonly shelf: Shelf<Unsent>,
  ) {
    this.all = signal([...shelf.read().values()].sort((a, b) => a.order - b.order));
  }

  of(conversation: string | null): Unsent[] {
    return this.all.value.filter((unsent) => unsent.conversation === conversation);
  }

  add(
    conversation: string | null,
    text: string,
    more: Pick<Unsent, "files" | "replaces"> = { files: [] },
  ): void {
    const order = Math.max(Date.now(), (this.all.value.at(-1)?.order ?? 0) + 1);
    const unsent = {
      id: uuid(),
      conversation,
      text,
      ...more,
      model: this.courier.pickedModel(conversation),
      order,
      temporary: this.courier.isTemporary(conversation),
    };
    this.all.value = [...this.all.value, unsent];
    this.keep(unsent);
    this.advance();
  }

  remove(id: string): void {
    this.all.value = this.all.value.filter((unsent) => unsent.id !== id);
    this.shelf.write(id, null);
    this.settle(id);
  }

  /** Sends now what is waiting for its next attempt. */
  flush(): void {
    for (const retry of this.underway.values()) retry.hurry();
    this.advance();
  }

  private advance(): void {
    const sendable = this.all.value.filter(isSendable);
    const taken = new Set<string | null>();
    for (const { id, conversation } of sendable) {
      if (!taken.has(conversation) && !this.underway.has(id)) {
        this.underway.set(id, new Retry(() => this.attempt(id)));
        void this.attempt(id);
      }
      taken.add(conversation);
    }
  }

  private async attempt(id: string): Promise<void> {
    const unsent = this.all.value.find((candidate) => candidate.id === id);
    if (!unsent) return;
    try {
      const conversation = unsent.conversation ?? (await this.startConversation(unsent));
      await this.courier.deliver(conversation, bodyOf(unsent));
      this.remove(id);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.change(id, { problem: { message: error.message, temporary: error.temporary } });
      if (error.temporary) this.underway.get(id)?.schedule(error.retryAfterMs);
      else this.settle(id);
    }
  }

  private async startConversation({ id, temporary }: Unsent): Promise<string> {
    const conversation = await this.courier.createConversation(id, temporary);
    batch(() => {
      for (const unsent of this.of(null)) {
        this.change(unsent.id, { conversation });
        this.keep({ ...unsent, conversation, problem: undefined });
      }
      this.courier.conversationCreated(conversation);
    });
    return conversation;
  }

  private keep(unsent: Unsent): void {
    if (!unsent.temporary) this.shelf.write(unsent.id, unsent);
  }

  private change(id: string, changes: Partial<Unsent>): void {
    this.all.value = this.all.value.map((unsent) => (unsent.id === id ? { ...unsent, ...changes } : unsent));
  }

  private settle(id: string): void {
    this.underway.get(id)?.cancel();
    this.underway.delete(id);
    this.advance();
  }
}
