import { type Signal, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import type { Model } from "../server/types.ts";
import type { Conversations } from "./conversations.ts";
import type { Kept } from "./kept.ts";

/** Which model answers next in each conversation. A pick is a draft until a send has carried it. */
export class Models {
  /** The user's default comes first. */
  readonly offered: Signal<Model[]>;
  private reloads = 0;
  /** For conversations without a model: the default as it was when the user began to write there. */
  private readonly heldDefaults = new Map<string | null, string | undefined>();

  constructor(
    offered: Model[],
    private readonly api: Pick<Api, "models">,
    private readonly picks: Kept<string>,
    private readonly conversations: Conversations,
  ) {
    this.offered = signal(offered);
  }

  async reload(): Promise<void> {
    const asked = ++this.reloads;
    const { results } = await this.api.models();
    if (asked === this.reloads) this.offered.value = results;
  }

  /**
   * Every request names this key, so it goes to the model that the page shows or is refused.
   * There is none while the conversation is loading, and the server then keeps to the conversation's model.
   */
  keyIn(conversation: string | null): string | undefined {
    const known = conversation === null ? { model_key: null } : this.conversations.get(conversation);
    const latestDefault = this.offered.value[0]?.key;
    const usual = known && (known.model_key ?? this.heldDefaults.get(conversation) ?? latestDefault);
    return this.picks.get(conversation) ?? usual;
  }

  nextIn(conversation: string | null): Model | undefined {
    const key = this.keyIn(conversation);
    return this.offered.value.find((model) => model.key === key);
  }

  isWithdrawnIn(conversation: string | null): boolean {
    return this.keyIn(conversation) !== undefined && !this.nextIn(conversation);
  }

  /** Its label, and where another has the same one, what tells them apart. */
  nameOf({ key, label, detail }: Model): string {
    const hasNamesake = this.offered.value.some((other) => other.label === label && other.key !== key);
    return hasNamesake ? `${label} (${detail})` : label;
  }

  pick(conversation: string | null, key: string): void {
    this.picks.set(conversation, key);
  }

  /** Once someone is writing for the default model, a change of the default must not redirect their words. */
  holdDefault(conversation: string | null): void {
    if (!this.heldDefaults.get(conversation)) this.heldDefaults.set(conversation, this.offered.value[0]?.key);
  }

  moveFromNewChat(conversation: string): void {
    this.picks.moveFromNewChat(conversation);
    this.heldDefaults.set(conversation, this.heldDefaults.get(null));
    this.heldDefaults.delete(null);
  }

  /** The server has it now, so a later pick on another device can replace it. */
  sent(conversation: string, key: string): void {
    this.conversations.mirror(conversation, { model_key: key });
    if (this.picks.get(conversation) === key) this.forget(conversation);
  }

  forget(conversation: string | null): void {
    this.picks.set(conversation, undefined);
  }
}
