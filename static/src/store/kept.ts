import { type Signal, signal } from "@preact/signals";
import type { Shelf } from "./shelf.ts";

const NEW_CHAT = "new";

/** A value for each conversation, which outlives a reload unless the chat is temporary. `null` is the new chat. */
export class Kept<Value> {
  private readonly values: Signal<ReadonlyMap<string, Value>>;

  constructor(
    private readonly shelf: Shelf<Value>,
    private readonly isTemporary: (conversation: string | null) => boolean,
  ) {
    this.values = signal(shelf.read());
  }

  get(conversation: string | null): Value | undefined {
    return this.values.value.get(conversation ?? NEW_CHAT);
  }

  set(conversation: string | null, value: Value | undefined): void {
    const key = conversation ?? NEW_CHAT;
    const values = new Map(this.values.peek());
    if (value) values.set(key, value);
    else values.delete(key);
    this.values.value = values;
    this.shelf.write(key, value && !this.isTemporary(conversation) ? value : null);
  }

  moveFromNewChat(conversation: string): void {
    this.set(conversation, this.get(null));
    this.set(null, undefined);
  }
}
