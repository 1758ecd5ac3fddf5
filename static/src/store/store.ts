import { computed, effect, signal, untracked } from "@preact/signals";
import type { Api } from "../server/api.ts";
import type { SocketListener } from "../server/socket.ts";
import {
  type Answer,
  type Command,
  type Delivery,
  type Filter,
  isFinished,
  type Limits,
  type Message,
  type Model,
  type NewMessage,
  type ServerEvent,
} from "../server/types.ts";
import { Branches } from "./branches.ts";
import { prefixOf } from "./closed-accounts.ts";
import { Conversations } from "./conversations.ts";
import { Drafts } from "./drafts.ts";
import { beforeEdits, Edits } from "./edits.ts";
import { Kept } from "./kept.ts";
import { Messages } from "./messages.ts";
import { Models } from "./models.ts";
import { type Courier, isSendable, Outbox, type Unsent } from "./outbox.ts";
import { Shelf } from "./shelf.ts";
import { SubAgents } from "./sub-agents.ts";
import { Sync } from "./sync.ts";

interface Surroundings {
  api: Api;
  send(command: Command): void;
  storage(): Storage;
  /** Keeps what two people type in one browser apart. */
  user: string;
  models: Model[];
  limits: Limits;
}

/** All that the tab knows, kept in step with the server. It outlives every view. */
export class Store implements SocketListener, Courier {
  readonly conversations: Conversations;
  readonly branches: Branches;
  readonly outbox: Outbox;
  readonly drafts: Drafts;
  readonly edits: Edits;
  readonly models: Models;
  readonly subAgents: SubAgents;
  readonly connection: Sync["connection"];
  /** The conversation on screen; `null` is the new chat. */
  readonly tree: Sync["tree"];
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

  /** Those of them that have not been refused. */
  readonly sending = computed(() => this.unsent.value.filter(isSendable));

  /** The stored messages on screen. */
  readonly branch = computed(() => beforeEdits(this.tree.value?.branch.value ?? [], this.unsent.value));

  readonly firstUnfinished = computed(
    () => this.tree.value?.branch.value.find(({ message }) => !isFinished(message.value))?.message.value,
  );

  /** The reply whose turn it is, if it is not on screen. Those on screen wait for it. */
  readonly hiddenReply = computed(() => {
    const tree = this.tree.value;
    const { running, current = null } = this.conversation.value ?? {};
    if (!running || !tree?.has(current) || tree.branch.value.some(({ id }) => id === running.id)) return;
    // The socket tells of an ending and a start sooner than the conversation is fetched again.
    const hasEnded = isFinished(tree.get(running.id) ?? { status: "streaming" });
    const hasNextStarted = (this.firstUnfinished.value?.status ?? "queued") !== "queued";
    return hasEnded || hasNextStarted ? undefined : running;
  });

  private readonly api: Api;
  private readonly user: string;
  private readonly messages: Messages;
  private readonly shelf: Shelf<unknown>;
  private readonly sync: Sync;

  constructor({ api, send, storage, user, models, limits }: Surroundings) {
    const prefix = prefixOf(user);
    const keep = <Value>(kind: string) =>
      new Kept(new Shelf<Value>(`${prefix}${kind}:`, storage), (id) => this.isTemporary(id));
    this.api = api;
    this.user = user;
    this.shelf = new Shelf(prefix, storage);
    this.messages = new Messages(api, send);
    this.conversations = new Conversations(api);
    this.subAgents = new SubAgents(api, this.messages);
    this.models = new Models(models, api, keep("model"), this.conversations);
    this.sync = new Sync(api, this.conversations, this.messages, this.models, (id) => this.discard(id));
    this.connection = this.sync.connection;
    this.tree = this.sync.tree;
    this.branches = new Branches(this.conversations, keep("seen"));
    this.drafts = new Drafts(keep("message"), api, limits);
    this.outbox = new Outbox(this, new Shelf<Unsent>(`${prefix}unsent:`, storage));
    this.edits = new Edits(keep("original"), new Drafts(keep("edit"), api, limits), this.outbox, this.branch);
    effect(() => {
      const tree = this.tree.value;
      if (tree?.branch.value) untracked(() => this.branches.remember(tree));
    });
    effect(() => {
      const conversation = this.tree.value?.id ?? null;
      const { text, files } = this.drafts.get(conversation);
      if (text || files.length > 0) untracked(() => this.models.holdDefault(conversation));
    });
    effect(() => {
      if (this.temporary.value) untracked(() => this.unshelveDraft());
    });
  }

  open(id: string | null): void {
    this.sync.open(id);
  }

  list(filter: Filter): void {
    this.sync.list(filter);
  }

  /** The reply that runs now in the conversation on screen, if this user may stop it. */
  get stoppable(): string | undefined {
    const [hidden, shown] = [this.hiddenReply.value, this.firstUnfinished.value];
    // An owner who sees nothing waiting would not expect Stop to end another member's reply.
    if (hidden && (shown ? this.mayStop(hidden) : this.isMine(hidden))) return hidden.id;
    return shown && this.mayStop(shown) ? shown.id : undefined;
  }

  get mayWrite(): boolean {
    return this.conversation.value?.role !== "viewer";
  }

  isMine({ author }: Pick<Message, "author">): boolean {
    return author.id === this.user;
  }

  mayStop(reply: Pick<Message, "author">): boolean {
    return this.isMine(reply) || this.conversation.value?.role === "owner";
  }

  stop(reply: string): Promise<void> {
    return this.api.stop(reply);
  }

  /** The answer that counts, ours or another device's, is fetched in case the socket is down. */
  answer(reply: string, answer: Answer): Promise<void> {
    return this.api.answer(reply, answer).finally(() => this.messages.refresh(reply));
  }

  /** Moves a message that the server refused back to where it was written, and returns that place. */
  takeBack(unsent: Unsent): Drafts {
    this.outbox.remove(unsent.id);
    if (this.edits.resume(unsent)) return this.edits.drafts;
    this.drafts.putBack(unsent.conversation, unsent);
    return this.drafts;
  }

  markAsRead(id: string): void {
    this.sync.inBackground(this.conversations.change(id, { unread: false }));
  }

  async regenerate(id: string, model = this.modelFor(this.tree.value?.id ?? null)): Promise<void> {
    const { reply } = await this.api.regenerate(id, model);
    await this.sync.showNewReply(reply, [reply]);
  }

  async deleteConversation(id: string, derived = false): Promise<void> {
    await this.api.deleteConversation(id, derived);
    this.forget(id);
  }

  /** For after this user has deleted one, in case the socket is down. */
  messagesChanged(conversation: string): void {
    this.sync.messagesChanged(conversation);
  }

  /** For a conversation that this user has just deleted or left. */
  forget(id: string): void {
    if (this.tree.value?.id === id) this.open(null);
    this.sync.forget(id);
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
    if (message.type === "event") this.sync.hear(message);
    else this.messages.hear(message);
  }

  isTemporary(id: string | null): boolean {
    return id === null ? this.startsTemporary.value : !!this.conversations.get(id)?.temporary;
  }

  modelFor(conversation: string | null): string | undefined {
    return this.models.keyIn(conversation);
  }

  endOf(conversation: string | null): Pick<Unsent, "after" | "follows"> {
    if (conversation !== (this.tree.value?.id ?? null)) return { after: null };
    return { after: this.branch.value.at(-1)?.id ?? null, follows: this.sending.value.at(-1)?.id };
  }

  createConversation(key: string, temporary: boolean): Promise<string> {
    return this.conversations.create(key, temporary);
  }

  conversationCreated(id: string): void {
    if (this.tree.value !== null) return;
    this.drafts.moveFromNewChat(id);
    this.models.moveFromNewChat(id);
    this.startsTemporary.value = false;
    this.sync.openCreated(id);
  }

  async deliver(conversation: string, body: NewMessage): Promise<string> {
    const { message, reply } = await this.api.send(conversation, body);
    if (body.model) this.models.sent(conversation, body.model);
    await this.sync.showNewReply(reply, [message, reply]);
    return reply.id;
  }

  private reload(): void {
    this.sync.reload();
    this.subAgents.reload();
  }

  /** Setting a temporary chat's draft again takes what was typed earlier off the device. */
  private unshelveDraft(): void {
    this.drafts.change(this.tree.value?.id ?? null, {});
  }

  private discard(conversation: string): void {
    this.subAgents.closeAllIn(conversation);
    this.drafts.discard(conversation);
    this.edits.cancel(conversation);
    this.branches.forget(conversation);
    this.models.forget(conversation);
    for (const unsent of this.outbox.of(conversation)) this.outbox.remove(unsent.id);
  }
}
