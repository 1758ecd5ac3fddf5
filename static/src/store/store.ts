import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Api } from "../server/api.ts";
import { RequestError } from "../server/errors.ts";
import { Retry } from "../server/retry.ts";
import type { SocketListener } from "../server/socket.ts";
import {
  type Announced,
  type Command,
  type Delivery,
  type Filter,
  isFinished,
  type Limits,
  type Message,
  type NewMessage,
  type OfferedModels,
  type ServerEvent,
} from "../server/types.ts";
import { Conversations } from "./conversations.ts";
import { Drafts } from "./drafts.ts";
import { beforeEdits, Edits, outdatedBy } from "./edits.ts";
import { Kept } from "./kept.ts";
import { Messages } from "./messages.ts";
import { Models } from "./models.ts";
import { type Courier, Outbox, type Unsent } from "./outbox.ts";
import { Shelf } from "./shelf.ts";
import { Tree, type TreeNode } from "./tree.ts";

export interface Surroundings {
  api: Api;
  send(command: Command): void;
  storage(): Storage;
  /** Keeps what two people type in one browser apart. */
  user: string | number;
  models: OfferedModels;
  limits: Limits;
}

/** All that the tab knows, kept in step with the server. It outlives every view. */
export class Store implements SocketListener, Courier {
  readonly conversations: Conversations;
  readonly outbox: Outbox;
  readonly drafts: Drafts;
  readonly edits: Edits;
  readonly models: Models;
  readonly connection = signal<"connecting" | "connected" | "lost">("connecting");
  /** The conversation on screen; `null` is the new chat. */
  readonly tree = signal<Tree | null>(null);
  readonly conversation = computed(() => this.conversations.get(this.tree.value?.id ?? ""));
  /** Whether the new chat is to be a temporary one. */
  readonly startsTemporary = signal(false);
  readonly temporary = computed(() => this.isTemporary(this.tree.value?.id ?? null));
  readonly model = computed(() => this.models.nextIn(this.tree.value?.id ?? null));

  /** A message is shown as unsent only until the stored one is on screen. */
  readonly unsent = computed(() => {
    const stored = new Set(this.tree.value?.branch.value.map((node) => node.client_id));
    return this.outbox.of(this.tree.value?.id ?? null).filter(({ id }) => !stored.has(id));
  });

  /** The stored messages on screen. */
  readonly branch = computed(() => beforeEdits(this.tree.value?.branch.value ?? [], this.unsent.value));

  private readonly api: Api;
  private readonly user: Surroundings["user"];
  private readonly messages: Messages;
  private readonly shelf: Shelf<unknown>;
  private readonly trees = new Map<string, Tree>();
  private readonly reloadLater = new Retry(() => this.reload());
  private readonly regenerating = new Set<string>();

  constructor({ api, send, storage, user, models, limits }: Surroundings) {
    const prefix = `steadychat:${user}:`;
    const keep = <Value>(kind: string) =>
      new Kept(new Shelf<Value>(`${prefix}${kind}:`, storage), (id) => this.isTemporary(id));
    this.api = api;
    this.user = user;
    this.shelf = new Shelf(prefix, storage);
    this.messages = new Messages(api, send);
    this.conversations = new Conversations(api);
    this.drafts = new Drafts(keep("message"), api, limits);
    this.models = new Models(models, keep("model"), this.conversations);
    this.outbox = new Outbox(this, new Shelf<Unsent>(`${prefix}unsent:`, storage));
    this.edits = new Edits(keep("original"), new Drafts(keep("edit"), api, limits), this.outbox, this.branch);
    effect(() => {
      if (this.temporary.value) untracked(() => this.unshelveDraft());
    });
  }

  /** Shows what is known of a conversation at once, and fetches what may have been missed. */
  open(id: string | null): void {
    this.tree.value = id === null ? null : this.treeOf(id);
    if (id !== null) this.inBackground(this.sync(id, { messages: true }));
  }

  /** For when events may have been missed, those that tell of an erasure too. */
  reload(): void {
    const tree = this.tree.value;
    for (const id of this.trees.keys()) if (id !== tree?.id) this.dropTree(id);
    const list = this.reloadList();
    const open = tree && this.reloadTree(tree);
    this.inBackground(Promise.all([list, open]).then(() => this.reloadLater.reset()));
  }

  list(filter: Filter): void {
    this.conversations.filter.value = filter;
    this.inBackground(this.reloadList());
  }

  /** The reply that runs now in the conversation on screen, if this user may stop it. */
  get stoppable(): string | undefined {
    const running = this.tree.value?.branch.value.find(({ message }) => !isFinished(message.value));
    return running && this.mayStop(running.message.value) ? running.id : undefined;
  }

  get mayWrite(): boolean {
    return this.conversation.value?.role !== "viewer";
  }

  mayStop({ author }: Message): boolean {
    return author.id === this.user || this.conversation.value?.role === "owner";
  }

  stop(reply: string): Promise<void> {
    return this.api.stop(reply);
  }

  /** Moves a message that the server refused back to where it was written, and returns that place. */
  takeBack(unsent: Unsent): Drafts {
    this.outbox.remove(unsent.id);
    if (this.edits.resume(unsent)) return this.edits.drafts;
    this.drafts.putBack(unsent.conversation, unsent);
    return this.drafts;
  }

  markAsRead(id: string): void {
    this.inBackground(this.conversations.change(id, { unread: false }));
  }

  async regenerate(id: string, model = this.pickedModel(this.tree.value?.id ?? null)): Promise<void> {
    if (this.regenerating.has(id)) return; // a double click would pay for two
    this.regenerating.add(id);
    try {
      const { reply } = await this.api.regenerate(id, model);
      await this.showNewReply(reply, [reply]);
    } finally {
      this.regenerating.delete(id);
    }
  }

  async showVersion(tree: Tree, version: TreeNode): Promise<void> {
    await this.conversations.change(tree.id, { current: await tree.leafBelow(version) });
  }

  async deleteConversation(id: string): Promise<void> {
    await this.api.deleteConversation(id);
    if (this.tree.value?.id === id) this.open(null);
    this.forget(id);
  }

  /** Leaves none of the user's words in this browser. */
  clearStorage(): void {
    for (const { uploads } of [this.drafts, this.edits.drafts]) uploads.clear();
    this.shelf.clear();
  }

  connected(): void {
    this.connection.value = "connected";
    this.messages.rejoin();
    this.outbox.flush();
    this.reload();
  }

  disconnected(): void {
    this.connection.value = "lost";
    // A refused handshake does not say why. A request does, and shows progress if only sockets fail.
    this.reload();
  }

  hear(message: Delivery | ServerEvent): void {
    if (message.type !== "event") this.messages.hear(message);
    else if (message.event === "message.created") this.messageCreated(message.message);
    else if (message.event === "conversation.changed") this.inBackground(this.sync(message.conversation));
    else if (message.event === "conversation.removed") this.forget(message.conversation);
    else if (message.event === "messages.changed") this.messagesChanged(message.conversation);
    else if (message.event === "resync") this.reload();
  }

  isTemporary(id: string | null): boolean {
    return id === null ? this.startsTemporary.value : !!this.conversations.get(id)?.temporary;
  }

  pickedModel(conversation: string | null): string | undefined {
    return this.models.pickedIn(conversation);
  }

  createConversation(key: string, temporary: boolean): Promise<string> {
    return this.conversations.create(key, temporary);
  }

  conversationCreated(id: string): void {
    if (this.tree.value !== null) return;
    this.drafts.moveFromNewChat(id);
    this.models.moveFromNewChat(id);
    this.startsTemporary.value = false;
    this.tree.value = this.treeOf(id);
    this.tree.value.state.value = "ready";
  }

  async deliver(conversation: string, body: NewMessage): Promise<void> {
    const { message, reply } = await this.api.send(conversation, body);
    if (body.model) this.models.sent(conversation, body.model);
    const left = body.parent === undefined ? [] : (this.trees.get(conversation)?.branch.value ?? []);
    for (const { id } of outdatedBy(message, left)) this.inBackground(this.stop(id));
    await this.showNewReply(reply, [message, reply]);
  }

  private async showNewReply(reply: Message, created: [Message, ...Message[]]): Promise<void> {
    const tree = this.trees.get(reply.conversation);
    if (tree && !tree.has(created[0].parent)) await tree.load(created[0].parent);
    batch(() => {
      tree?.add(created);
      this.conversations.mirror(reply.conversation, { current: reply.id });
    });
    this.inBackground(this.sync(reply.conversation));
  }

  private messageCreated(message: Announced): void {
    const tree = this.trees.get(message.conversation);
    if (!tree) return;
    if (message.parts === null || !tree.has(message.parent)) {
      this.inBackground(this.sync(tree.id, { messages: true }));
      return;
    }
    batch(() => {
      tree.add([message]);
      if (this.conversations.get(tree.id)?.current !== message.parent) return;
      this.conversations.mirror(tree.id, { current: message.id });
    });
  }

  private messagesChanged(id: string): void {
    if (id === this.tree.value?.id) this.tree.value.clear();
    else this.dropTree(id);
    this.inBackground(this.sync(id, { messages: true }));
  }

  private reloadList(): Promise<void> {
    return this.conversations.reload((id) => this.trees.has(id) || id === this.tree.value?.id);
  }

  private async reloadTree(tree: Tree): Promise<void> {
    if (await this.conversations.refresh(tree.id)) await tree.reload();
    else this.forget(tree.id);
  }

  /** Fetches a conversation, and its messages if asked to or if it shows that they are out of date. */
  private async sync(id: string, { messages = false } = {}): Promise<void> {
    const isWaiting = () => this.conversations.get(id)?.activity === "waiting";
    const wasWaiting = isWaiting();
    if (!(await this.conversations.refresh(id))) return this.forget(id);
    const tree = this.trees.get(id);
    if (messages || wasWaiting !== isWaiting() || !tree?.has(this.currentOf(id))) await tree?.load();
  }

  private treeOf(id: string): Tree {
    const tree = this.trees.get(id) ?? new Tree(id, () => this.currentOf(id), this.api, this.messages);
    this.trees.set(id, tree);
    return tree;
  }

  private currentOf(id: string): string | null {
    return this.conversations.get(id)?.current ?? null;
  }

  /** Setting a temporary chat's draft again takes what was typed earlier off the device. */
  private unshelveDraft(): void {
    this.drafts.change(this.tree.value?.id ?? null, {});
  }

  private dropTree(id: string): void {
    this.trees.get(id)?.clear();
    this.trees.delete(id);
  }

  private forget(id: string): void {
    batch(() => {
      const tree = this.trees.get(id);
      this.dropTree(id);
      if (tree) tree.state.value = "missing";
      this.conversations.remove(id);
      this.drafts.discard(id);
      this.edits.cancel(id);
      this.models.forget(id);
      for (const unsent of this.outbox.of(id)) this.outbox.remove(unsent.id);
    });
  }

  /** Whatever a failed request would have brought, a reload brings too. */
  private inBackground(work: Promise<unknown>): void {
    work.catch((error) => {
      if (!(error instanceof RequestError)) throw error;
      // While the socket is down, each attempt to reconnect reloads anyway.
      if (this.connection.value !== "lost") this.reloadLater.schedule(error.retryAfterMs);
    });
  }
}
