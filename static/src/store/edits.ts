import { batch } from "@preact/signals";
import { isFinished, type Message } from "../server/types.ts";
import type { Draft, Drafts } from "./drafts.ts";
import type { Kept } from "./kept.ts";
import type { Outbox } from "./outbox.ts";
import type { TreeNode } from "./tree.ts";

/** The message that an edit stands in for. It stays, as the version before. */
export type Original = Pick<Message, "id" | "parent">;

/** The message that the user is rewriting in each conversation, if any. */
export class Edits {
  constructor(
    private readonly originals: Kept<Original>,
    readonly drafts: Drafts,
    private readonly outbox: Outbox,
  ) {}

  in(conversation: string): Original | undefined {
    return this.originals.get(conversation);
  }

  begin(conversation: string, { id, parent }: Original, draft: Draft): void {
    batch(() => {
      this.drafts.discard(conversation);
      this.drafts.change(conversation, draft);
      this.originals.set(conversation, { id, parent });
    });
  }

  send(conversation: string): void {
    batch(() => {
      const { text, files } = this.drafts.take(conversation);
      this.outbox.add(conversation, text, { files, replaces: this.in(conversation) });
      this.originals.set(conversation, undefined);
    });
  }

  cancel(conversation: string): void {
    this.originals.set(conversation, undefined);
    this.drafts.discard(conversation);
  }
}

/** The editor's own unfinished replies on the branch that an edit leaves. The new reply would wait for them. */
export function outdatedBy(edit: Message, branch: TreeNode[]): Message[] {
  const fork = branch.findIndex(({ id, parent }) => parent === edit.parent && id !== edit.id);
  const left = fork < 0 ? [] : branch.slice(fork).map(({ message }) => message.value);
  return left.filter((message) => !isFinished(message) && message.author.id === edit.author.id);
}
