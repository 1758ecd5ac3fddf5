import { request } from "./api.ts";
import type { Conversation, Page, Person, SourcedReply } from "./types.ts";

export type Role = Conversation["role"];

export interface Member extends Person {
  role: Role;
}

export interface ReadOnlyLink {
  id: string;
  creator: Person;
  created_at: string;
}

/** The requests by which one conversation reaches other people. */
export function sharingOf(conversation: string) {
  const path = `/api/conversations/${conversation}`;
  return {
    members: () => everyPage<Member>(`${path}/members/`),
    share: (username: string, role: Role, confirm = false) =>
      request<Member>("POST", `${path}/members/`, { username, role, confirm }),
    remove: (user: string) => request<void>("DELETE", `${path}/members/${user}/`),
    handOver: (username: string) => request<Member>("POST", `${path}/owner/`, { username }),
    /** As many as a conversation can have fit on one page. */
    links: () => request<Page<ReadOnlyLink> & { allowed: boolean }>("GET", `${path}/links/`),
    createLink: (message: string | null, confirm: boolean) =>
      request<ReadOnlyLink & { url: string }>("POST", `${path}/links/`, {
        message: message ?? undefined,
        confirm,
      }),
    /** Those of every branch, or of the one that ends in `end`. */
    privateReplies: (end?: string | null) =>
      request<Page<SourcedReply>>("GET", `${path}/private-replies/${end ? `?end=${end}` : ""}`),
    revokeLink: (link: string) => request<void>("DELETE", `${path}/links/${link}/`),
  };
}

async function everyPage<Item>(url: string): Promise<Item[]> {
  const { results, next } = await request<Page<Item>>("GET", url);
  return next ? [...results, ...(await everyPage<Item>(next))] : results;
}
