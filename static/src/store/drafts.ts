import { type Signal, signal } from "@preact/signals";
import type { Shelf } from "./shelf.ts";

const NEW_CHAT = "new";

/** What the user has typed and not sent, for each conversation. `null` is the new chat. */
export class Drafts {
  private readonly texts: Signal<ReadonlyMap<string, string>>;

  constructor(
    private readonly shelf: Shelf<string>,
    private readonly isTemporary: (conversation: string | null) => boolean,
  ) {
    this.texts = signal(shelf.read());
  }

  get(conversation: string | null): string {
    return this.texts.value.get(conversation ?? NEW_CHAT) ?? "";
  }

  set(conversation: string | null, text: string): void {
    const key = conversation ?? NEW_CHAT;
    this.texts.value = new Map(this.texts.peek()).set(key, text);
    this.shelf.write(key, text && !this.isTemporary(conversation) ? text : null);
  }
}
