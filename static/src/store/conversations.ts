import { batch, computed, signal } from "@preact/signals";
import type { Api } from "../server/api.ts";
import { isNotFound } from "../server/errors.ts";
import type { Conversation, ConversationChanges, Filter } from "../server/types.ts";
import { Hits } from "./hits.ts";

/** The user's conversations. Answers can overtake each other, so the one asked for last wins. */
export class Conversations {
  private readonly byId = signal<ReadonlyMap<string, Conversation>>(new Map());
  private readonly askedAt = new Map<string, number>();
  private clock = 0;

  /** What the server gave for a search, by conversation. Only it can tell what matches. */
  private readonly found = signal<ReadonlyMap<string, Hits>>(new Map());

  readonly filter = signal<Filter>({ query: "", archived: false });
  /** The filter that `listed` answers. It follows `filter` once the server has replied. */
  readonly applied = signal<Filter | null>(null);
  readonly nextPage = signal<string | null>(null);
  readonly listed = computed(() =>
    [...this.byId.value.values()]
      .filter((conversation) => this.isListed(conversation))
      .sort(
        (a, b) => Number(b.pinned) - Number(a.pinned) || Date.parse(b.updated_at) - Date.parse(a.updated_at),
      ),
  );

  constructor(private readonly api: Api) {}

  get(id: string): Conversation | undefined {
    return this.byId.value.get(id);
  }

  hitsIn(id: string): Hits | undefined {
    return this.found.value.get(id);
  }

  /** Starts again from the first page, and drops what is not on it unless `inUse`. */
  async reload(inUse: (id: string) => boolean): Promise<void> {
    const asked = ++this.clock;
    const filter = this.filter.peek();
    const [latest, pinned] = await Promise.all([
      this.api.conversations(filter, null),
      filter.query || filter.archived ? { results: [] } : this.api.pinnedConversations(),
    ]);
    if (filter !== this.filter.peek()) return;
    batch(() => {
      for (const id of this.byId.value.keys()) if (!inUse(id)) this.put(id, null, asked);
      for (const one of [...latest.results, ...pinned.results]) this.put(one.id, one, asked);
      this.nextPage.value = latest.next;
      this.found.value = new Map(hitsOf(latest.results, filter));
      this.applied.value = filter;
    });
  }

  async loadMore(): Promise<void> {
    const asked = ++this.clock;
    const filter = this.applied.value;
    const page = filter && (await this.api.conversations(filter, this.nextPage.value));
    if (!page || filter !== this.applied.value) return;
    batch(() => {
      for (const one of page.results) this.put(one.id, one, asked);
      this.found.value = new Map([...this.found.value, ...hitsOf(page.results, filter)]);
      this.nextPage.value = page.next;
    });
  }

  /** Resolves to whether the conversation still exists for this user. */
  async refresh(id: string): Promise<boolean> {
    const asked = ++this.clock;
    try {
      this.put(id, await this.api.conversation(id), asked);
      await this.hitsIn(id)?.refresh();
      return true;
    } catch (error) {
      if (isNotFound(error)) return false;
      throw error;
    }
  }

  async create(key: string, temporary: boolean): Promise<string> {
    const asked = ++this.clock;
    const created = await this.api.createConversation(key, temporary);
    this.put(created.id, created, asked);
    return created.id;
  }

  async change(id: string, changes: ConversationChanges): Promise<void> {
    const asked = ++this.clock;
    const changed = await this.api.changeConversation(id, changes);
    if (asked === this.clock) return this.put(id, changed, asked);
    // A request that overlapped this one may have been served first, and its answer must not undo the change.
    const fields = Object.keys(changes) as (keyof ConversationChanges)[];
    this.mirror(id, Object.fromEntries(fields.map((field) => [field, changed[field]])));
    this.refresh(id).catch(() => {}); // if the connection is lost, its return reloads
  }

  /** Shows a change that the server has made, without waiting to fetch it. */
  mirror(id: string, changes: Partial<Conversation>): void {
    const known = this.get(id);
    if (known) this.put(id, { ...known, ...changes }, ++this.clock);
  }

  remove(id: string): void {
    this.put(id, null, ++this.clock);
  }

  private isListed({ id, archived, temporary }: Conversation): boolean {
    const filter = this.applied.value;
    if (!filter || temporary) return false;
    return filter.query ? this.found.value.has(id) : archived === filter.archived;
  }

  private put(id: string, conversation: Conversation | null, asked: number): void {
    if (asked < (this.askedAt.get(id) ?? 0)) return;
    this.askedAt.set(id, asked);
    const byId = new Map(this.byId.peek());
    if (conversation) byId.set(id, conversation);
    else byId.delete(id);
    this.byId.value = byId;
  }
}

function hitsOf(found: Conversation[], { query }: Filter): [string, Hits][] {
  return query ? found.map((one) => [one.id, new Hits(one, query)]) : [];
}
