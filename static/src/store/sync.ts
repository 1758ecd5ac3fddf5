import { batch, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import { RequestError } from "../server/errors.ts";
import { Retry } from "../server/retry.ts";
import type { Announced, Filter, Message, ServerEvent } from "../server/types.ts";
import type { Conversations } from "./conversations.ts";
import type { Messages } from "./messages.ts";
import type { Models } from "./models.ts";
import { Tree } from "./tree.ts";

/** Keeps the conversations, and the trees of those that were opened, in step with the server. */
export class Sync {
  readonly connection = signal<"connecting" | "connected" | "lost">("connecting");
  /** The conversation on screen; `null` is the new chat. */
  readonly tree = signal<Tree | null>(null);

  private readonly trees = new Map<string, Tree>();
  private readonly reloadLater = new Retry(() => this.reload());

  constructor(
    private readonly api: Api,
    private readonly conversations: Conversations,
    private readonly messages: Messages,
    private readonly models: Models,
    private readonly onForget: (conversation: string) => void,
  ) {}

  /** Shows what is known of a conversation at once, and fetches what may have been missed. */
  open(id: string | null): void {
    this.tree.value = id === null ? null : this.treeOf(id);
    if (id !== null) this.inBackground(this.refresh(id, { messages: true }));
  }

  /** For a conversation that this tab has just created, and so knows to be empty. */
  openCreated(id: string): void {
    this.tree.value = this.treeOf(id);
    this.tree.value.startEmpty();
  }

  /** For when events may have been missed, those that tell of an erasure too. */
  reload(): void {
    const tree = this.tree.value;
    for (const id of this.trees.keys()) if (id !== tree?.id) this.dropTree(id);
    const list = this.reloadList();
    const open = tree && this.reloadTree(tree);
    this.inBackground(Promise.all([list, open, this.models.reload()]).then(() => this.reloadLater.reset()));
  }

  list(filter: Filter): void {
    this.conversations.filter.value = filter;
    this.inBackground(this.reloadList());
  }

  hear(event: ServerEvent): void {
    if (event.event === "message.created") this.messageCreated(event.message);
    else if (event.event === "conversation.changed") this.inBackground(this.refresh(event.conversation));
    else if (event.event === "conversation.removed") this.forget(event.conversation);
    else if (event.event === "messages.changed") this.messagesChanged(event.conversation);
    else if (event.event === "models.changed") this.inBackground(this.models.reload());
    else if (event.event === "resync") this.reload();
  }

  /** The conversation on screen keeps its scroll position, unless it cannot be fetched again. */
  messagesChanged(id: string): void {
    const tree = this.tree.value;
    if (id !== tree?.id) {
      this.dropTree(id);
      return;
    }
    tree.distrustEarlierAnswers();
    const reloaded = this.reloadTree(tree).catch((error) => {
      tree.clear();
      throw error;
    });
    this.inBackground(reloaded);
  }

  async showNewReply(reply: Message, created: [Message, ...Message[]]): Promise<void> {
    const tree = this.trees.get(reply.conversation);
    if (tree && !tree.hasPlaceFor(created[0])) await tree.load(reply.id);
    batch(() => {
      for (const message of created) if (tree?.hasPlaceFor(message)) tree.add(message);
      // The reply that was running may have been stopped for this one. The refresh tells.
      this.conversations.mirror(reply.conversation, { current: reply.id, running: null });
    });
    this.inBackground(this.refresh(reply.conversation));
  }

  forget(id: string): void {
    batch(() => {
      const tree = this.trees.get(id);
      this.dropTree(id);
      if (tree) tree.state.value = "missing";
      this.conversations.remove(id);
      this.onForget(id);
    });
  }

  /** Whatever a failed request would have brought, a reload brings too. */
  inBackground(work: Promise<unknown>): void {
    work.catch((error) => {
      if (!(error instanceof RequestError)) throw error;
      // While the socket is down, each attempt to reconnect reloads anyway.
      if (this.connection.value !== "lost") this.reloadLater.schedule(error.retryAfterMs);
    });
  }

  private messageCreated(message: Announced): void {
    const tree = this.trees.get(message.conversation);
    if (!tree) return;
    if (message.parts === null || !tree.hasPlaceFor(message)) {
      // One that came without its parts may be a new version of a message on an earlier page.
      if (tree.hasPlaceFor(message)) this.inBackground(tree.load(message.id));
      this.inBackground(this.refresh(tree.id, { messages: true }));
      return;
    }
    batch(() => {
      tree.add(message);
      if (this.conversations.get(tree.id)?.current !== message.parent) return;
      this.conversations.mirror(tree.id, { current: message.id });
    });
  }

  private reloadList(): Promise<void> {
    return this.conversations.reload((id) => this.trees.has(id) || id === this.tree.value?.id);
  }

  private async reloadTree(tree: Tree): Promise<void> {
    if (await this.conversations.refresh(tree.id)) await tree.reload();
    else this.forget(tree.id);
  }

  /** Fetches a conversation, and its messages if asked to or if it shows that they are out of date. */
  private async refresh(id: string, { messages = false } = {}): Promise<void> {
    if (!(await this.conversations.refresh(id))) return this.forget(id);
    const tree = this.trees.get(id);
    if (messages || !tree?.has(this.currentOf(id))) await tree?.load();
  }

  private treeOf(id: string): Tree {
    const tree = this.trees.get(id) ?? new Tree(id, () => this.currentOf(id), this.api, this.messages);
    this.trees.set(id, tree);
    return tree;
  }

  private currentOf(id: string): string | null {
    return this.conversations.get(id)?.current ?? null;
  }

  private dropTree(id: string): void {
    this.trees.get(id)?.clear();
    this.trees.delete(id);
  }
}
