import { type Signal, signal } from "@preact/signals";
import { type Found, type Hit, hitsIn } from "../server/search.ts";

const AT_FIRST = 3;

/** The messages of one conversation that match a search, newest first. */
export class Hits {
  readonly shown: Signal<{ hits: Hit[]; hasMore: boolean; next?: string }>;
  private readonly conversation: string;
  private clock = 0;

  constructor(
    { id, hits = [], more_hits = false }: Found,
    private readonly query: string,
  ) {
    this.conversation = id;
    this.shown = signal({ hits, hasMore: more_hits });
  }

  loadMore(): Promise<void> {
    const { hits, next } = this.shown.value;
    return this.fetch(next ? hits : [], next);
  }

  /** For when the conversation has changed: a snippet must not outlast its message. */
  refresh(): Promise<void> {
    return this.fetch([], undefined, this.shown.value.hits.length > AT_FIRST ? undefined : AT_FIRST);
  }

  private async fetch(kept: Hit[], from?: string, most = Number.POSITIVE_INFINITY): Promise<void> {
    const asked = ++this.clock;
    const { results, next } = await hitsIn(this.conversation, this.query, from);
    if (asked !== this.clock) return;
    const hits = [...kept, ...results.slice(0, most)];
    this.shown.value =
      results.length > most ? { hits, hasMore: true } : { hits, hasMore: !!next, next: next ?? undefined };
  }
}
