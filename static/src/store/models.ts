import type { Model, OfferedModels } from "../server/types.ts";
import type { Conversations } from "./conversations.ts";
import type { Kept } from "./kept.ts";

/** Which model answers next in each conversation. A pick is a draft until a send has carried it. */
export class Models {
  constructor(
    readonly offered: OfferedModels,
    private readonly picks: Kept<string>,
    private readonly conversations: Conversations,
  ) {}

  nextIn(conversation: string | null): Model {
    const usual = this.conversations.get(conversation ?? "")?.model;
    return this.find(this.pickedIn(conversation) ?? usual) ?? this.offered[0];
  }

  /** Without a pick, a request names no model, and so leaves the conversation's as it is. */
  pickedIn(conversation: string | null): string | undefined {
    return this.find(this.picks.get(conversation))?.id;
  }

  pick(conversation: string | null, model: string): void {
    this.picks.set(conversation, model);
  }

  moveFromNewChat(conversation: string): void {
    this.picks.moveFromNewChat(conversation);
  }

  /** The server has it now, so a later pick on another device can replace it. */
  sent(conversation: string, model: string): void {
    this.conversations.mirror(conversation, { model });
    if (this.picks.get(conversation) === model) this.forget(conversation);
  }

  forget(conversation: string | null): void {
    this.picks.set(conversation, undefined);
  }

  private find(id: string | undefined): Model | undefined {
    return this.offered.find((model) => model.id === id);
  }
}
