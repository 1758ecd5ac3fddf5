import { refusal, unreachable } from "./errors.ts";
import { csrfToken } from "./session.ts";
import type {
  Answer,
  BranchPage,
  BranchQuery,
  Conversation,
  ConversationChanges,
  Filter,
  Message,
  Model,
  NewMessage,
  Page,
  SourcedReply,
} from "./types.ts";
import { upload } from "./upload.ts";

const TIMEOUT_MS = 30_000;

export const api = {
  conversations: (filter: Filter, next: string | null) =>
    request<Page<Conversation>>("GET", next ?? `/api/conversations/?${parametersOf(filter)}`),
  pinnedConversations: () => request<Page<Conversation>>("GET", "/api/conversations/?pinned=true"),
  conversation: (id: string) => request<Conversation>("GET", `/api/conversations/${id}/`),
  createConversation: (id: string, temporary: boolean) =>
    request<Conversation>("POST", "/api/conversations/", { id, temporary }),
  changeConversation: (id: string, changes: ConversationChanges) =>
    request<Conversation>("PATCH", `/api/conversations/${id}/`, changes),
  deleteConversation: (id: string, derived = false) =>
    request<void>("DELETE", `/api/conversations/${id}/?derived=${derived}`),
  branch: (conversation: string, query: BranchQuery) =>
    request<BranchPage>("GET", `/api/conversations/${conversation}/branch/?${withoutNulls(query)}`),
  message: (id: string) => request<Message>("GET", `/api/messages/${id}/`),
  send: (conversation: string, body: NewMessage) =>
    request<{ message: Message; reply: Message }>(
      "POST",
      `/api/conversations/${conversation}/messages/`,
      body,
    ),
  stop: (reply: string) => request<void>("POST", `/api/messages/${reply}/stop/`, {}),
  answer: (reply: string, answer: Answer) =>
    request<void>("POST", `/api/messages/${reply}/approvals/`, answer),
  regenerate: (reply: string, model?: string) =>
    request<{ reply: Message }>("POST", `/api/messages/${reply}/regenerate/`, { model }),
  models: () => request<Page<Model>>("GET", "/api/models/"),
  upload,
  deleteAttachment: (id: string) => request<void>("DELETE", `/api/attachments/${id}/`),
};

export type Api = typeof api;

export async function summaryIn(reply: string): Promise<string> {
  return (await request<{ text: string }>("GET", `/api/messages/${reply}/summary/`)).text;
}

export function deleteMessage(id: string, derived: boolean): Promise<void> {
  return request("DELETE", `/api/messages/${id}/?derived=${derived}`);
}

/** The user's replies elsewhere that drew on it. */
export function derivedFrom(kind: "conversations" | "messages", id: string): Promise<Page<SourcedReply>> {
  return request("GET", `/api/${kind}/${id}/derived-replies/`);
}

export function download(conversation: string, format: "markdown" | "json"): void {
  const href = `/api/conversations/${conversation}/download/?format=${format}`;
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

function parametersOf({ query, archived }: Filter): URLSearchParams {
  return new URLSearchParams(query ? { q: query } : { archived: String(archived) });
}

function withoutNulls(query: object): URLSearchParams {
  return new URLSearchParams(Object.entries(query).filter(([, value]) => value !== null));
}

/** The latest POST or DELETE to each address, until it is answered. */
const underway = new Map<string, { content: string; answer: Promise<unknown> }>();

/** Whoever presses a button again while the server is slow gets the first press's answer, and acts once. */
export function request<Result>(method: string, url: string, body?: object): Promise<Result> {
  if (method !== "POST" && method !== "DELETE") return requestNow(method, url, body);
  const content = JSON.stringify([method, body]);
  const earlier = underway.get(url);
  if (earlier?.content === content) return earlier.answer as Promise<Result>;
  const answer: Promise<Result> = requestNow<Result>(method, url, body).finally(() => {
    if (underway.get(url)?.answer === answer) underway.delete(url);
  });
  underway.set(url, { content, answer });
  return answer;
}

async function requestNow<Result>(method: string, url: string, body?: object): Promise<Result> {
  const { response, json } = await exchange(method, url, body).catch(() => {
    throw unreachable();
  });
  if (response.ok) return json;
  throw refusal(response.status, json, response.headers.get("Retry-After"));
}

async function exchange(method: string, url: string, body?: object) {
  // Behind a proxy, a `next` link can name a scheme or host that the browser does not use.
  const { pathname, search } = new URL(url, location.href);
  const response = await fetch(pathname + search, {
    method,
    headers: { Accept: "application/json", "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const text = await response.text();
  const isJson = text && response.headers.get("Content-Type")?.includes("json");
  return { response, json: isJson ? JSON.parse(text) : undefined };
}
