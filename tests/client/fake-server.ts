import { onTestFinished, vi } from "vitest";
import { Fold } from "../../static/src/fold/fold.ts";
import type { Frame } from "../../static/src/fold/types.ts";
import type { Api } from "../../static/src/server/api.ts";
import { RequestError, UNREACHABLE } from "../../static/src/server/errors.ts";
import {
  type Attachment,
  type BranchPage,
  type BranchQuery,
  type Command,
  type Conversation,
  type Delivery,
  isFinished,
  type Message,
  type Model,
  type NewMessage,
  type ServerEvent,
  type Status,
} from "../../static/src/server/types.ts";

const PAGE_SIZE = 4;

/** A server with the empty conversation "c". Timers are fake until the test ends. */
export function startServer(): FakeServer {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const server = new FakeServer();
  server.startConversation("c");
  return server;
}

/** The server's contract in memory, for one user. What it would send on the socket waits in `wire`. */
export class FakeServer {
  readonly conversations = new Map<string, Conversation>();
  readonly messages: Message[] = [];
  readonly attachments = new Map<string, Attachment>();
  readonly commands: Command[] = [];
  models: Model[] = [
    { key: "small", label: "Small", detail: "local", embedded: true, sees_images: false },
    { key: "big", label: "Big", detail: "house", embedded: false, sees_images: true },
  ];
  wire: (Delivery | ServerEvent)[] = [];
  /** Decides what becomes of each request. It can fail one before or after it is served, or hold its answer. */
  network: <Result>(serve: () => Result) => Promise<Result> = reliable;

  private readonly logs = new Map<string, Frame[]>();
  private readonly joined = new Set<string>();

  readonly api: Api = {
    conversations: () => this.answer(() => ({ results: [...this.conversations.values()], next: null })),
    pinnedConversations: () => this.answer(() => ({ results: [], next: null })),
    conversation: (id) => this.answer(() => found(this.conversations.get(id))),
    createConversation: (key, temporary) =>
      this.answer(() => this.startConversation(`for-${key}`, temporary)),
    changeConversation: (id, changes) => this.answer(() => this.change(id, changes)),
    deleteConversation: (id) => this.answer(() => void this.conversations.delete(id)),
    branch: (conversation, query) => this.answer(() => this.page(conversation, query)),
    models: () => this.answer(() => ({ results: this.models, next: null })),
    message: (id) => this.answer(() => this.message(id)),
    send: (conversation, { id, text, model, ...more }) =>
      this.answer(() => {
        if (model) this.change(conversation, { model_key: model });
        return this.ask(conversation, text, id, more);
      }),
    stop: (reply) => this.answer(() => this.end(reply, "canceled", { type: "abort" })),
    answer: (reply, { id, ...answer }) =>
      this.answer(() => this.append(reply, [{ type: "tool-approval-response", approvalId: id, ...answer }])),
    regenerate: (id) =>
      this.answer(() => ({ reply: this.addReply(this.message(id).conversation, this.message(id).parent) })),
    upload: ({ name, type }, onProgress) => {
      onProgress(0.5);
      const attachment = { id: name, name, media_type: type, url: `/api/attachments/${name}/` };
      return this.answer(() => found(this.attachments.set(name, attachment).get(name)));
    },
    deleteAttachment: (id) => this.answer(() => void this.attachments.delete(id)),
  };

  startConversation(id: string, temporary = false): Conversation {
    const flags = { pinned: false, archived: false, unread: false, shared: false, activity: null };
    const fresh = {
      id,
      title: "",
      model_key: null,
      temporary,
      role: "owner",
      current: null,
      running: null,
      updated_at: "2026-01-01",
      ...flags,
    } as const;
    if (!this.conversations.has(id)) this.conversations.set(id, fresh);
    return this.change(id, {});
  }

  ask(conversation: string, text: string, client_id: string | null = null, more: Partial<NewMessage> = {}) {
    const earlier = client_id && this.messages.find((message) => message.client_id === client_id);
    if (earlier) return { message: earlier, reply: found(this.messages[earlier.position + 1]) };
    const { current } = found(this.conversations.get(conversation));
    const { after, parent = after ? this.newestLeafBelow(after) : current, attachments = [] } = more;
    const files = attachments.map((id) => {
      const { name, media_type, url } = found(this.attachments.get(id));
      return { type: "file" as const, filename: name, mediaType: media_type, url };
    });
    const parts = [...files, { type: "text" as const, text }];
    const message = this.add(conversation, parent, { role: "user", status: "complete", parts, client_id });
    return { message, reply: this.addReply(conversation, message.id) };
  }

  /** Each question is answered with itself in capitals. */
  exchange(conversation: string, ...questions: string[]): void {
    for (const question of questions) {
      const { reply } = this.ask(conversation, question);
      this.say(reply.id, question.toUpperCase());
      this.end(reply.id);
    }
  }

  say(reply: string, ...deltas: string[]): void {
    if (this.log(reply).length === 0)
      this.append(reply, [{ type: "start" }, { type: "text-start", id: "t" }]);
    this.append(
      reply,
      deltas.map((delta) => ({ type: "text-delta", id: "t", delta })),
    );
  }

  end(reply: string, status: Status = "complete", last: Frame = { type: "finish" }): void {
    this.append(reply, [{ type: "text-end", id: "t" }, last]);
    this.message(reply).status = status;
    if (this.joined.has(reply)) this.sendEnd(reply);
    this.change(this.message(reply).conversation, {});
  }

  requestApproval(reply: string, id: string): void {
    this.append(reply, [
      { type: "tool-input-available", toolCallId: id, toolName: "pay", input: {}, dynamic: true },
      { type: "tool-approval-request", toolCallId: id, approvalId: id },
    ]);
    this.message(reply).status = "waiting";
  }

  /** It is outside the tree, so no event or page tells of it. */
  startSubAgent(caller: string, id: string): void {
    const blank = { parts: [], cursor: 0, status: "queued" as const };
    this.messages.push({ ...this.message(caller), ...blank, id, caller, parent: null });
  }

  message(id: string): Message {
    return found(this.messages.find((message) => message.id === id));
  }

  receive(command: Command): void {
    this.commands.push(command);
    const { stream } = command;
    if (command.type === "leave") {
      this.joined.delete(stream);
      return;
    }
    this.joined.add(stream);
    for (let seq = command.cursor; seq < this.log(stream).length; seq += 3) {
      this.wire.push({ type: "frames", stream, seq, frames: this.log(stream).slice(seq, seq + 3) });
    }
    if (isFinished(this.message(stream))) this.sendEnd(stream);
  }

  hangUp(): void {
    this.joined.clear();
    this.wire = [];
  }

  private answer<Result>(serve: () => Result): Promise<Result> {
    return this.network(() => structuredClone(serve()));
  }

  private addReply(conversation: string, parent: string | null): Message {
    const reply = this.add(conversation, parent, {
      role: "assistant",
      status: "queued",
      parts: [],
      client_id: null,
    });
    this.change(conversation, { current: reply.id });
    return reply;
  }

  private add(
    conversation: string,
    parent: string | null,
    content: Pick<Message, "role" | "status" | "parts" | "client_id">,
  ): Message {
    const position = this.messages.length;
    const author = { id: "1", username: "ada" };
    const message = {
      id: `m${position}`,
      conversation,
      parent,
      position,
      author,
      cursor: 0,
      metadata: {},
      error: null,
      ...content,
    };
    this.messages.push(message);
    this.wire.push({
      type: "event",
      event: "message.created",
      conversation,
      message: structuredClone(message),
    });
    return message;
  }

  private change(id: string, changes: Partial<Conversation>): Conversation {
    this.wire.push({ type: "event", event: "conversation.changed", conversation: id });
    const reply = this.messages.find((one) => one.conversation === id && !isFinished(one));
    const running = reply ? { id: reply.id, author: reply.author } : null;
    return Object.assign(found(this.conversations.get(id)), changes, { running });
  }

  private page(conversation: string, query: BranchQuery): BranchPage {
    const { current } = found(this.conversations.get(conversation));
    const end = "through" in query ? this.newestLeafBelow(query.through) : (query.end ?? current);
    const childrenOf = (parent: string | null) =>
      this.messages
        .filter((one) => one.conversation === conversation && !one.caller && one.parent === parent)
        .map(({ id }) => id);
    const results = [];
    let next = end;
    while (next && results.length < PAGE_SIZE) {
      const message = this.message(next);
      results.push({ ...message, versions: childrenOf(message.parent) });
      next = message.parent;
    }
    return { results, next, children: childrenOf(end) };
  }

  private newestLeafBelow(id: string): string {
    const child = this.messages.findLast(({ parent }) => parent === id);
    return child ? this.newestLeafBelow(child.id) : this.message(id).id;
  }

  private log(reply: string): Frame[] {
    return this.logs.get(reply) ?? [];
  }

  private append(stream: string, frames: Frame[]): void {
    if (this.joined.has(stream))
      this.wire.push({ type: "frames", stream, seq: this.log(stream).length, frames });
    this.logs.set(stream, [...this.log(stream), ...frames]);
    const fold = new Fold();
    for (const frame of this.log(stream)) fold.apply(frame);
    Object.assign(this.message(stream), { parts: fold.parts, cursor: fold.cursor, status: "streaming" });
  }

  private sendEnd(stream: string): void {
    this.wire.push({
      type: "end",
      stream,
      status: this.message(stream).status,
      cursor: this.log(stream).length,
    });
  }
}

export async function reliable<Result>(serve: () => Result): Promise<Result> {
  return serve();
}

export async function unreachable(): Promise<never> {
  throw new RequestError("The server cannot be reached.", UNREACHABLE);
}

export async function losesAnswers(serve: () => unknown): Promise<never> {
  serve();
  return unreachable();
}

function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new RequestError("Not found.", 404);
  return value;
}
