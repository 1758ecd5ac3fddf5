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
    private readonly api: Pick<Api, "message" | "messages">,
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

  /** Fetches the page that starts at a message, however far back that is. */
  async load(start = this.current()): Promise<void> {
    await this.addIfTrusted(this.fetchPageAt(start));
  }

  /** Fetches the branch again as far back as it is shown, then drops all else. Nothing blinks. */
  async reload(): Promise<void> {
    const asked = ++this.clock;
    const known = [...this.nodes.peek().keys()];
    const shown = this.branch.peek()[0]?.position ?? this.wanted;
    const fetched = await this.fetchBranchBackTo(Math.min(shown, this.wanted));
    if (asked < this.trustedFrom) return;
    this.trustedFrom = asked;
    batch(() => {
      this.remove(known.filter((id) => !fetched.has(id)));
      this.add([...fetched.values()]);
      this.becomeReady();
    });
    // The user may have changed branches meanwhile.
    const stopsShort = this.hasEarlier && (this.branch.peek()[0]?.position ?? 0) > this.wanted;
    if (stopsShort || !this.has(this.current())) await this.loadBackTo(this.wanted);
  }

  /** Does not add it, since it may belong to another conversation. */
  async find(id: string): Promise<Message> {
    return this.nodes.peek().get(id)?.message.peek() ?? this.api.message(id);
  }

  /** Loads the branch as far back as a message, and tells whether that message is on it. */
  async reach({ id, position }: Message): Promise<boolean> {
    this.wanted = position;
    const shown = this.branch.peek();
    if (shown.at(-1)?.id === this.current() && shown.some((node) => node.id === id)) return true;
    const parents = new Map((await this.loadBackTo(position)).map((one) => [one.id, one.parent]));
    let step = this.current();
    while (step !== null && step !== id) step = parents.get(step) ?? null;
    return step === id;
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
    await this.load(this.branch.value[0]?.parent);
  }

  /** The messages with this parent, oldest first. */
  childrenOf(parent: string | null): TreeNode[] {
    return this.children.value.get(parent) ?? [];
  }

  /** Where the branch through this message ends, taking the newest way at each fork. */
  async leafBelow({ id, position }: Pick<TreeNode, "id" | "position">): Promise<string> {
    // Any newer message may be on that way, and those past the current one need not be loaded.
    const newer = await this.addIfTrusted(this.fetchUntil(null, (message) => message.position <= position));
    const newestChild = new Map(newer.toReversed().map((one) => [one.parent, one.id]));
    let leaf = id;
    for (let next = newestChild.get(id); next; next = newestChild.get(leaf)) leaf = next;
    return leaf;
  }

  private loadBackTo(position: number): Promise<Message[]> {
    return this.addIfTrusted(this.fetchBranchBackTo(position).then((fetched) => [...fetched.values()]));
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

  private async addIfTrusted(fetching: Promise<Message[]>): Promise<Message[]> {
    const asked = ++this.clock;
    const fetched = await fetching;
    if (asked < this.trustedFrom) return fetched;
    batch(() => {
      this.add(fetched);
      this.becomeReady();
    });
    return fetched;
  }

  /** Goes from parent to parent, and so skips the pages that hold only other branches. */
  private async fetchBranchBackTo(position: number): Promise<Map<string, Message>> {
    const fetched = new Map<string, Message>();
    let id = this.current();
    do {
      if (id === null || !fetched.has(id))
        for (const one of await this.fetchPageAt(id)) fetched.set(one.id, one);
      const message = fetched.get(id ?? "");
      id = message && message.position > position ? message.parent : null;
    } while (id !== null);
    return fetched;
  }

  private fetchPageAt(start: string | null): Promise<Message[]> {
    return this.fetchUntil(start, ({ id }) => start === null || id === start);
  }

  private async fetchUntil(
    start: string | null,
    isFarEnough: (message: Message) => boolean,
  ): Promise<Message[]> {
    const results: Message[] = [];
    let next: string | null = null;
    do {
      const page: Page<Message> = await this.api.messages(this.id, start, next);
      results.push(...page.results);
      next = page.next;
    } while (next && !results.some(isFarEnough));
    return results;
  }

  private pathTo(leaf: string | null): TreeNode[] {
    const find = (id: string | null) => (id === null ? undefined : this.nodes.value.get(id));
    const path = [];
    for (let node = find(leaf); node; node = find(node.parent)) path.push(node);
    return path.reverse();
  }
}
