import { request } from "./api.ts";
import type { Conversation, Page } from "./types.ts";

export interface Hit {
  message: string;
  /** Set if the snippet is from one of its files. */
  file: { id: string; name: string } | null;
  snippet: string;
  /** Each one's start and end in the snippet, in code points. */
  matches: [number, number][];
}

/** A conversation as a search lists it, with its newest hits. */
export type Found = Conversation & { hits?: Hit[]; more_hits?: boolean };

export function hitsIn(conversation: string, q: string, next?: string): Promise<Page<Hit>> {
  return request("GET", next ?? `/api/search/?${new URLSearchParams({ q, conversation })}`);
}
