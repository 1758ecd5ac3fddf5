import { batch, type ReadonlySignal } from "@preact/signals";
import type { Message } from "../server/types.ts";
import type { Draft, Drafts } from "./drafts.ts";
import type { Kept } from "./kept.ts";
import { isSendable, type Outbox, type Unsent } from "./outbox.ts";
import type { TreeNode } from "./tree.ts";

/** The message that an edit stands in for. It stays, as the version before. */
export type Original = Pick<Message, "id" | "parent">;

/** The message that the user is rewriting in each conversation, if any. */
export class Edits {
  constructor(
    private readonly originals: Kept<Original>,
    readonly drafts: Drafts,
    private readonly outbox: Outbox,
    private readonly onScreen: ReadonlySignal<TreeNode[]>,
  ) {}

  in(conversation: string): Original | undefined {
    return this.originals.get(conversation);
  }

  /** The original of an open edit, if it is on another branch or an earlier page. */
  hiddenIn(conversation: string): Original | undefined {
    const original = this.in(conversation);
    return this.isOnScreen(original) ? undefined : original;
  }

  /** Whether an edit is open, or on its way. Beginning another would discard one that is not on screen. */
  isBusyIn(conversation: string): boolean {
    return !!this.in(conversation) || replacedBy(this.outbox.of(conversation)).length > 0;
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

  /** Opens a refused edit again, if its place is on screen and free. */
  resume({ conversation, replaces, text, files }: Unsent): boolean {
    if (!conversation || !replaces || !this.isOnScreen(replaces) || this.isBusyIn(conversation)) return false;
    this.begin(conversation, replaces, { text, files });
    return true;
  }

  cancel(conversation: string): void {
    this.originals.set(conversation, undefined);
    this.drafts.discard(conversation);
  }

  private isOnScreen(original: Original | undefined): boolean {
    return this.onScreen.value.some(({ id }) => id === original?.id);
  }
}

function replacedBy(unsent: Unsent[]): string[] {
  return unsent.filter(isSendable).flatMap(({ replaces }) => replaces?.id ?? []);
}

/** An edit on its way hides the original, and all that followed it. */
export function beforeEdits(branch: TreeNode[], unsent: Unsent[]): TreeNode[] {
  const replaced = replacedBy(unsent);
  const fork = branch.findIndex(({ id }) => replaced.includes(id));
  return fork < 0 ? branch : branch.slice(0, fork);
}
