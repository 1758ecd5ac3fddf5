import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import type { BranchPage, BranchQuery, Message } from "../server/types.ts";
import type { Messages } from "./messages.ts";

/** A message's place in the tree. It is kept apart so that a frame repaints one reply, not the branch. */
export interface TreeNode extends Pick<Message, "id" | "parent" | "position" | "client_id"> {
  message: ReadonlySignal<Message>;
}

/** The loaded messages of one conversation, and the branch of them that the user reads. */
export class Tree {
  private readonly nodes = signal<ReadonlyMap<string, TreeNode>>(new Map());
  /** The ids below each parent, loaded or not, oldest first. A parent is here only if all of them are known. */
  private readonly children = signal<ReadonlyMap<string | null, string[]>>(new Map());
  private leaf: string | null = null;
  private clock = 0;
  /** An answer that was asked for before this may hold messages that have since been erased. */
  private trustedFrom = 0;
  /** The position that the user was last sent back to. A reload meanwhile must get there too. */
  private wanted = Number.POSITIVE_INFINITY;

  readonly state = signal<"loading" | "ready" | "missing">("loading");

  /** Oldest first. Until a new `current` has been loaded, the branch before it stays. */
  readonly branch = computed(() => {
    const current = this.current();
    if (this.has(current)) this.leaf = current;
    return this.pathTo(this.leaf);
  });

  constructor(
    readonly id: string,
    private readonly current: () => string | null,
    private readonly api: Pick<Api, "message" | "branch">,
    private readonly messages: Messages,
  ) {}

  /** `null`, the parent of a first message, is always there. */
  has(id: string | null): boolean {
    return id === null || this.nodes.value.has(id);
  }

  get(id: string): Message | undefined {
    return this.nodes.value.get(id)?.message.value;
  }

  /** Does not add it, since it may belong to another conversation. */
  async find(id: string): Promise<Message> {
    return this.get(id) ?? this.api.message(id);
  }

  /** The ids of the messages with this one's parent, oldest first. */
  versionsOf({ parent }: Pick<Message, "parent">): string[] {
    return this.children.value.get(parent) ?? [];
  }

  /** Whether a new message can be added as it is. If not, only its page can tell its versions. */
  hasPlaceFor({ parent }: Pick<Message, "parent">): boolean {
    return this.children.value.has(parent);
  }

  /** For a message that has just been written, and so has nothing below it. */
  add(message: Message): void {
    batch(() => {
      this.putNodes([message]);
      this.putChildren([
        [message.parent, [...this.versionsOf(message), message.id]],
        [message.id, []],
      ]);
    });
  }

  startEmpty(): void {
    this.putPages([{ results: [], children: [], next: null }]);
  }

  /** Fetches the page of a branch that ends in a message. */
  async load(end = this.current()): Promise<void> {
    await this.loadPages({ end }, () => true);
  }

  get hasEarlier(): boolean {
    return !this.has(this.branch.value[0]?.parent ?? null);
  }

  async loadEarlier(): Promise<void> {
    await this.load(this.branch.value[0]?.parent);
  }

  /** Loads the branch through `below`, as far back as a message on it, and returns where that branch ends. */
  async loadBranchFrom(message: string, below: string): Promise<string> {
    const fetched = await this.loadPages({ through: below }, ({ id }) => id === message);
    return fetched[0]?.id ?? below;
  }

  /** Loads the user's branch as far back as a message, and tells whether that message is on it. */
  async reach({ id, position }: Message): Promise<boolean> {
    this.wanted = position;
    const shown = this.branch.peek();
    if (shown.at(-1)?.id === this.current() && shown.some((node) => node.id === id)) return true;
    return (await this.loadBackTo(position)).some((message) => message.id === id);
  }

  /** Fetches the branch again as far back as it is shown, then drops all else. Nothing blinks. */
  async reload(): Promise<void> {
    const asked = ++this.clock;
    const known = new Set([...this.nodes.peek().keys(), ...[...this.children.peek().values()].flat()]);
    const start = Math.min(this.branch.peek()[0]?.position ?? this.wanted, this.wanted);
    const pages = await this.fetchPages({ end: this.current() }, ({ position }) => position <= start);
    if (asked < this.trustedFrom) return;
    this.trustedFrom = asked;
    for (const { id } of messagesOf(pages)) known.delete(id);
    batch(() => {
      this.remove(known);
      this.putPages(pages);
    });
    // The user may have changed branches meanwhile.
    const stopsShort = this.hasEarlier && (this.branch.peek()[0]?.position ?? 0) > this.wanted;
    if (stopsShort || !this.has(this.current())) await this.loadBackTo(this.wanted);
  }

  distrustEarlierAnswers(): void {
    this.trustedFrom = ++this.clock;
  }

  clear(): void {
    this.distrustEarlierAnswers();
    batch(() => {
      this.remove(new Set(this.nodes.peek().keys()));
      this.children.value = new Map();
      this.state.value = "loading";
    });
  }

  private loadBackTo(start: number): Promise<Message[]> {
    return this.loadPages({ end: this.current() }, ({ position }) => position <= start);
  }

  private async loadPages(query: BranchQuery, isFarEnough: (message: Message) => boolean) {
    const asked = ++this.clock;
    const pages = await this.fetchPages(query, isFarEnough);
    if (asked >= this.trustedFrom) this.putPages(pages);
    return messagesOf(pages);
  }

  private async fetchPages(query: BranchQuery, isFarEnough: (message: Message) => boolean) {
    let page = await this.api.branch(this.id, query);
    const pages = [page];
    while (page.next && !page.results.some(isFarEnough)) {
      page = await this.api.branch(this.id, { end: page.results.at(-1)?.parent ?? null });
      pages.push(page);
    }
    return pages;
  }

  private putPages(pages: BranchPage[]): void {
    batch(() => {
      this.putNodes(messagesOf(pages));
      this.putChildren(pages.map(({ results, children }) => [results[0]?.id ?? null, children]));
      this.putChildren(messagesOf(pages).map(({ parent, versions }) => [parent, versions]));
      if (this.state.peek() === "loading") this.state.value = "ready";
    });
  }

  private putNodes(messages: Message[]): void {
    const nodes = new Map(this.nodes.peek());
    for (const fetched of messages) {
      const { id, parent, position, client_id } = fetched;
      nodes.set(id, { id, parent, position, client_id, message: this.messages.receive(fetched) });
    }
    this.nodes.value = nodes;
  }

  /** What is known stays, since a page may be older than an event that overtook it. */
  private putChildren(lists: [string | null, string[]][]): void {
    const children = new Map(this.children.peek());
    for (const [parent, ids] of lists) {
      children.set(parent, [...new Set([...ids, ...(children.get(parent) ?? [])])]);
    }
    this.children.value = children;
  }

  private remove(gone: Set<string>): void {
    for (const id of gone) this.messages.forget(id);
    this.nodes.value = new Map([...this.nodes.peek()].filter(([id]) => !gone.has(id)));
    const kept = [...this.children.peek()].filter(([parent]) => parent !== null && !gone.has(parent));
    this.children.value = new Map(kept.map(([parent, ids]) => [parent, ids.filter((id) => !gone.has(id))]));
  }

  private pathTo(leaf: string | null): TreeNode[] {
    const find = (id: string | null) => (id === null ? undefined : this.nodes.value.get(id));
    const path = [];
    for (let node = find(leaf); node; node = find(node.parent)) path.push(node);
    return path.reverse();
  }
}

function messagesOf(pages: BranchPage[]): BranchPage["results"] {
  return pages.flatMap(({ results }) => results);
}
