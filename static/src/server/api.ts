import { refusal, unreachable } from "./errors.ts";
import { csrfToken } from "./session.ts";
import type {
  Answer,
  Conversation,
  ConversationChanges,
  Filter,
  Message,
  NewMessage,
  Page,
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
  deleteConversation: (id: string) => request<void>("DELETE", `/api/conversations/${id}/`),
  messages: (conversation: string, start: string | null, next: string | null) =>
    request<Page<Message>>("GET", next ?? `/api/conversations/${conversation}/messages/${startingAt(start)}`),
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
  upload,
  deleteAttachment: (id: string) => request<void>("DELETE", `/api/attachments/${id}/`),
};

export type Api = typeof api;

export async function summaryIn(reply: string): Promise<string> {
  return (await request<{ text: string }>("GET", `/api/messages/${reply}/summary/`)).text;
}

export function download(conversation: string, format: "markdown" | "json"): void {
  const href = `/api/conversations/${conversation}/download/?format=${format}`;
  Object.assign(document.createElement("a"), { href, download: "" }).click();
}

function parametersOf({ query, archived }: Filter): URLSearchParams {
  return new URLSearchParams(query ? { q: query } : { archived: String(archived) });
}

/** The forks are the newer versions of what is listed, which the version switcher counts. */
function startingAt(message: string | null): string {
  return message ? `?start=${message}&forks=true` : "";
}

export async function request<Result>(method: string, url: string, body?: object): Promise<Result> {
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
