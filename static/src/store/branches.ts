import { t } from "../i18n.ts";
import { isNotFound } from "../server/errors.ts";
import type { Conversations } from "./conversations.ts";
import type { Kept } from "./kept.ts";
import type { Tree, TreeNode } from "./tree.ts";

const MOST_REMEMBERED = 200; // versions in each conversation

/** Pairs of a version and the end of the branch that was last on screen below it, oldest first. */
export type LastSeen = [version: string, end: string][];

/** Moves the user between the branches of a conversation. */
export class Branches {
  private readonly shown = new WeakMap<Tree, TreeNode[]>();

  constructor(
    private readonly conversations: Conversations,
    private readonly lastSeen: Kept<LastSeen>,
  ) {}

  /** Call it whenever the branch on screen changes. */
  remember(tree: Tree): void {
    // The branch that was left counts too: the edit that led away from it may have made its first fork.
    this.note(tree, this.shown.get(tree) ?? []);
    this.note(tree, tree.branch.value);
    this.shown.set(tree, tree.branch.value);
  }

  forget(conversation: string): void {
    this.lastSeen.set(conversation, undefined);
  }

  /** Moves to the branch through a message. It is loaded first, so that the page changes in one step. */
  async moveTo(tree: Tree, message: string, isWanted = () => true): Promise<void> {
    const current = await this.loadBranchFrom(tree, message);
    if (isWanted()) await this.conversations.change(tree.id, { current });
  }

  /** Brings a message onto the screen. The user changes branches only if they must. */
  async reveal(tree: Tree, id: string, isWanted: () => boolean): Promise<void> {
    const finding = tree.find(id).catch(ignoreNotFound);
    const [exists, message] = await Promise.all([this.conversations.refresh(tree.id), finding]);
    if (!exists || !isWanted()) return;
    if (message?.conversation !== tree.id) throw new Error(t("That message is no longer here."));
    if (await tree.reach(message)) return;
    await this.moveTo(tree, id, isWanted);
    if (isWanted()) await tree.reach(message);
  }

  private note(tree: Tree, branch: TreeNode[]): void {
    const end = branch.at(-1)?.id;
    const forks = branch.filter((node) => tree.versionsOf(node).length > 1).map(({ id }) => id);
    if (!end || forks.length === 0) return;
    const others = (this.lastSeen.get(tree.id) ?? []).filter(([version]) => !forks.includes(version));
    const seen: LastSeen = forks.map((version) => [version, end]);
    this.lastSeen.set(tree.id, [...others, ...seen].slice(-MOST_REMEMBERED));
  }

  private async loadBranchFrom(tree: Tree, message: string): Promise<string> {
    const seen = new Map(this.lastSeen.get(tree.id)).get(message);
    // What was seen there may have been erased since.
    const end = seen && (await tree.loadBranchFrom(message, seen).catch(ignoreNotFound));
    return end || tree.loadBranchFrom(message, message);
  }
}

function ignoreNotFound(error: unknown): undefined {
  if (!isNotFound(error)) throw error;
}
