import { batch, type Signal, signal } from "@preact/signals";
import { v4 as uuid } from "uuid";
import { t } from "../i18n.ts";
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
  /** The last stored message that was on screen when it was written. It goes below that one. */
  after: string | null;
  /** The unsent message that stood right above it then, if any. Once that is stored, it goes below that. */
  follows?: string;
  /** The key of the model that the page showed when it was written. */
  model?: string;
  order: number;
  /** Whether it is for a temporary chat, and so is kept in memory only. */
  temporary: boolean;
  problem?: Problem;
}

export function isSendable({ problem }: Unsent): boolean {
  return !problem || problem.temporary;
}

function bodyOf({ id, text, model, files, replaces, after }: Unsent): NewMessage {
  const place = replaces ? { parent: replaces.parent, replaces: replaces.id } : { after: after ?? undefined };
  return { id, text, model, ...place, attachments: files.map((file) => file.id) };
}

/** Release 0.1.0 stored neither a message's place nor its refusal, so it may have been shown as not sent. */
function fromShelf(unsent: Unsent): Unsent {
  if (unsent.after !== undefined) return unsent;
  return { ...unsent, problem: { message: t("It was written before an update."), temporary: false } };
}

export interface Courier {
  isTemporary(conversation: string | null): boolean;
  modelFor(conversation: string | null): string | undefined;
  /** What the screen shows at the end of a conversation. */
  endOf(conversation: string | null): Pick<Unsent, "after" | "follows">;
  createConversation(key: string, temporary: boolean): Promise<string>;
  conversationCreated(id: string): void;
  /** Resolves to the id of the reply. */
  deliver(conversation: string, message: NewMessage): Promise<string>;
}

/**
 * Keeps each message until the server has confirmed it, and sends a conversation's in order.
 * One that the server has refused is never sent again, by this tab or by another that has it too.
 */
export class Outbox {
  private readonly all: Signal<Unsent[]>;
  private readonly underway = new Map<string, Retry>();
  /** The ids of those that are in storage, where another tab may change them. */
  private readonly shelved: Set<string>;

  constructor(
    private readonly courier: Courier,
    private readonly shelf: Shelf<Unsent>,
  ) {
    const stored = shelf.read();
    this.shelved = new Set(stored.keys());
    this.all = signal([...stored.values()].map(fromShelf).sort((a, b) => a.order - b.order));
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
      ...this.courier.endOf(conversation),
      model: this.courier.modelFor(conversation),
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
    this.shelved.delete(id);
    this.settle(id);
  }

  /** Sends now what is waiting for its next attempt. */
  flush(): void {
    for (const retry of this.underway.values()) retry.hurry();
    this.advance();
  }

  /** Takes over what another tab has done with a message: sent it, taken it back, or had it refused. */
  catchUp(): void {
    const stored = this.shelf.read();
    const shelved = this.all.value.filter(({ id }) => this.shelved.has(id));
    const changed = new Map(shelved.map(({ id }) => [id, stored.get(id)]));
    this.all.value = this.all.value.flatMap((unsent) => {
      if (!changed.has(unsent.id)) return unsent;
      const latest = changed.get(unsent.id);
      return latest ? { ...unsent, ...latest } : [];
    });
    for (const id of [...this.underway.keys()]) if (!this.findSendable(id)) this.settle(id);
  }

  private findSendable(id: string): Unsent | undefined {
    return this.all.value.find((unsent) => unsent.id === id && isSendable(unsent));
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
    this.catchUp();
    const unsent = this.findSendable(id);
    if (!unsent) return;
    try {
      const conversation = unsent.conversation ?? (await this.startConversation(unsent));
      const reply = await this.courier.deliver(conversation, bodyOf(unsent));
      this.change((other) => other.follows === id, { after: reply });
      this.remove(id);
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const problem = { message: error.message, temporary: error.temporary };
      // A refusal that another tab has had meanwhile stands.
      this.change((other) => other.id === id && isSendable(other), { problem });
      if (error.temporary) this.underway.get(id)?.schedule(error.retryAfterMs);
      else this.settle(id);
    }
  }

  private async startConversation({ id, temporary }: Unsent): Promise<string> {
    const conversation = await this.courier.createConversation(id, temporary);
    batch(() => {
      this.change((unsent) => unsent.conversation === null, { conversation });
      this.courier.conversationCreated(conversation);
    });
    return conversation;
  }

  /** Stores a message, with its refusal if it has one. A passing problem is only this tab's. */
  private keep(unsent: Unsent): void {
    if (unsent.temporary) return;
    if (this.shelf.write(unsent.id, isSendable(unsent) ? { ...unsent, problem: undefined } : unsent)) {
      this.shelved.add(unsent.id);
    } else {
      // Storage is full. An older copy that lacks the refusal would be sent after a reload.
      this.shelf.write(unsent.id, null);
      this.shelved.delete(unsent.id);
    }
  }

  private change(applies: (unsent: Unsent) => boolean, changes: Partial<Unsent>): void {
    this.catchUp(); // or this would store again what was removed meanwhile, by a sign-out for one
    const changed = this.all.value.filter(applies).map((unsent) => ({ ...unsent, ...changes }));
    this.all.value = this.all.value.map((unsent) => changed.find(({ id }) => id === unsent.id) ?? unsent);
    for (const unsent of changed) this.keep(unsent);
  }

  private settle(id: string): void {
    this.underway.get(id)?.cancel();
    this.underway.delete(id);
    this.advance();
  }
}
