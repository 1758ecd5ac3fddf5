import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import type { Message, Page } from "../server/types.ts";
import type { Messages } from "./messages.ts";

/** A message's place in the tree. It is kept apart so that a frame repaints one reply, not the branch. */
export interface TreeNode extends Pick<Message, "id" | "parent" | "position" | "client_id"> {
  message: ReadonlySignal<Message>;
}

/** The loaded messages of one conversation, and the branch of them that the user reads. */
export class Tree {
  private readonly nodes = signal<ReadonlyMap<string, TreeNode>>(new Map());
  private olderPage: string | null = null;
  private leaf: string | null = null;
  private clock = 0;
  /** An answer that was asked for before this may hold messages that have since been erased. */
  private trustedFrom = 0;

  readonly state = signal<"loading" | "ready" | "missing">("loading");

  /** Oldest first. Until a new `current` has been loaded, the branch before it stays. */
  readonly branch = computed(() => {
    const current = this.current();
    if (this.has(current)) this.leaf = current;
    return this.pathTo(this.leaf);
  });

  private readonly children = computed(() => {
    const children = new Map<string | null, TreeNode[]>();
    for (const node of [...this.nodes.value.values()].sort((a, b) => a.position - b.position)) {
      children.set(node.parent, [...(children.get(node.parent) ?? []), node]);
    }
    return children;
  });

  constructor(
    readonly id: string,
    private readonly current: () => string | null,
    private readonly api: Pick<Api, "messages">,
    private readonly messages: Messages,
  ) {}

  /** `null`, the parent of a first message, is always there. */
  has(id: string | null): boolean {
    return id === null || this.nodes.value.has(id);
  }

  add(messages: Message[]): void {
    batch(() => {
      const nodes = new Map(this.nodes.peek());
      for (const fetched of messages) {
        const { id, parent, position, client_id } = fetched;
        nodes.set(id, { id, parent, position, client_id, message: this.messages.receive(fetched) });
      }
      this.nodes.value = nodes;
    });
  }

  /** Fetches the newest page, and as many more as it takes to reach the current message. */
  async load(): Promise<void> {
    const isTrusted = await this.loadUntil(this.current(), null);
    if (isTrusted) this.becomeReady();
  }

  /** Fetches all that is loaded again, then drops what the server no longer has. Nothing blinks. */
  async reload(): Promise<void> {
    const asked = ++this.clock;
    const known = [...this.nodes.peek().values()];
    const { results, next } = await this.fetchBackTo(Math.min(...known.map(({ position }) => position)));
    if (asked < this.trustedFrom) return;
    this.trustedFrom = asked;
    this.olderPage = next;
    const kept = new Set(results.map(({ id }) => id));
    batch(() => {
      this.remove(known.map(({ id }) => id).filter((id) => !kept.has(id)));
      this.add(results);
      this.becomeReady();
    });
  }

  clear(): void {
    this.trustedFrom = ++this.clock;
    batch(() => {
      this.remove([...this.nodes.peek().keys()]);
      this.state.value = "loading";
    });
  }

  get hasEarlier(): boolean {
    return !this.has(this.branch.value[0]?.parent ?? null);
  }

  async loadEarlier(): Promise<void> {
    await this.loadUntil(this.branch.value[0]?.parent ?? null, this.olderPage);
  }

  /** The messages with this parent, oldest first. */
  childrenOf(parent: string | null): TreeNode[] {
    return this.children.value.get(parent) ?? [];
  }

  /** Where the branch through this message ends, taking the newest way at each fork. */
  leafBelow(id: string): string {
    let leaf = id;
    for (let next = this.childrenOf(id).at(-1); next; next = this.childrenOf(leaf).at(-1)) leaf = next.id;
    return leaf;
  }

  private becomeReady(): void {
    if (this.state.value === "loading") this.state.value = "ready";
  }

  private remove(ids: string[]): void {
    const nodes = new Map(this.nodes.peek());
    for (const id of ids) {
      nodes.delete(id);
      this.messages.forget(id);
    }
    this.nodes.value = nodes;
  }

  private async fetchBackTo(position: number): Promise<Page<Message>> {
    const current = this.current();
    const results: Message[] = [];
    const isFarEnough = () =>
      results.some((message) => message.position <= position) &&
      (current === null || results.some(({ id }) => id === current));
    let next: string | null = null;
    do {
      const page: Page<Message> = await this.api.messages(this.id, next);
      results.push(...page.results);
      next = page.next;
    } while (next && !isFarEnough());
    return { results, next };
  }

  /** Resolves to whether the answers could be trusted. */
  private async loadUntil(wanted: string | null, from: string | null): Promise<boolean> {
    const asked = ++this.clock;
    let next = from;
    do {
      const page = await this.api.messages(this.id, next);
      if (asked < this.trustedFrom) return false;
      this.add(page.results);
      next = this.olderPage = page.next;
    } while (next && !this.has(wanted));
    return true;
  }

  private pathTo(leaf: string | null): TreeNode[] {
    const find = (id: string | null) => (id === null ? undefined : this.nodes.value.get(id));
    const path = [];
    for (let node = find(leaf); node; node = find(node.parent)) path.push(node);
    return path.reverse();
  }
}
