import type { Frame, Part } from "../fold/types.ts";

export interface Person {
  id: string;
  username: string;
}

export interface Conversation {
  id: string;
  title: string;
  updated_at: string;
  role: "owner" | "editor" | "viewer";
  /** The last message of the branch that this member reads. */
  current: string | null;
  pinned: boolean;
  archived: boolean;
  unread: boolean;
  activity: "replying" | "waiting" | null;
  /** The reply whose turn it is, on any branch. */
  running: Pick<Message, "id" | "author"> | null;
  shared: boolean;
  temporary: boolean;
  /** Whether all its messages were once deleted. */
  emptied?: boolean;
  /** The model that this member last used here, if any. It may no longer be on offer. */
  model_key: string | null;
}

export interface Model {
  key: string;
  label: string;
  /** Tells it from another with the same label. */
  detail: string;
  embedded: boolean;
  sees_images: boolean;
  /** Whether it is a saved assistant: a model with instructions. */
  assistant?: boolean;
}

export interface NewMessage {
  id: string;
  text: string;
  model?: string;
  /** An edit has both of these: the original's parent, and its id. */
  parent?: string | null;
  replaces?: string;
  /** The last message that the writer saw. With no place given, it goes at the end of the current branch. */
  after?: string;
  attachments: string[];
}

export interface Attachment {
  id: string;
  name: string;
  media_type: string;
  url: string;
  /** Whether it belongs to a stored message, from which an edit copies it. */
  sent?: boolean;
}

export interface Limits {
  message_bytes: number;
  file_bytes: number;
  files_per_message: number;
}

export type ConversationChanges = Partial<
  Pick<Conversation, "title" | "current" | "pinned" | "archived" | "unread">
>;

/** Which conversations are listed. A search looks in the archive too. */
export interface Filter {
  query: string;
  archived: boolean;
}

export type Status = "queued" | "streaming" | "waiting" | "complete" | "canceled" | "failed";

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  estimated?: boolean;
}

export interface Metadata {
  model?: string;
  usage?: Usage;
  continued?: number;
  finishReason?: string;
  withheld?: boolean;
  /** Why the model was told to conclude. */
  limit?: "time" | "steps" | "repetition";
  /** Stands above the text of a reply that could not conclude. */
  heading?: string;
}

export interface Message {
  id: string;
  conversation: string;
  parent: string | null;
  /** For a sub-agent's reply, the one that started it. */
  caller?: string | null;
  position: number;
  client_id: string | null;
  role: "user" | "assistant";
  author: Person;
  parts: readonly Part[];
  /** How many frames have been folded into `parts`. */
  cursor: number;
  metadata: Metadata;
  status: Status;
  error: { message: string } | null;
  /** These two mark the place of messages that were deleted. */
  removed_before?: boolean;
  removed_after?: boolean;
  /** Whether it drew on something that has been deleted since. */
  source_deleted?: boolean;
}

/** A reply that drew on something outside its conversation. */
export interface SourcedReply {
  id: string;
  conversation: string;
  title: string;
  excerpt: string;
  drew_on: ("conversations" | "instructions")[];
}

/** To a request for approval. */
export interface Answer {
  id: string;
  approved: boolean;
  reason?: string;
}

export interface Page<Item> {
  results: Item[];
  next: string | null;
}

/** A branch, by its last message (`null` is the user's current one) or by any message on it. */
export type BranchQuery = { end: string | null } | { through: string };

export interface BranchPage extends Page<Message & { versions: string[] }> {
  /** The messages that follow the newest one here. */
  children: string[];
}

export type Command = { type: "join"; stream: string; cursor: number } | { type: "leave"; stream: string };

export type Delivery =
  | { type: "frames"; stream: string; seq: number; frames: Frame[] }
  | { type: "end"; stream: string; status: Status; cursor: number }
  | { type: "error"; stream: string | null; code: string };

/** A message as an event carries it: large parts are left out. */
export type Announced = Message | (Omit<Message, "parts"> & { parts: null });

export type ServerEvent = { type: "event" } & (
  | { event: "message.created"; conversation: string; message: Announced }
  | { event: "conversation.changed" | "conversation.removed" | "messages.changed"; conversation: string }
  | { event: "resync" | "models.changed" }
);

export function isFinished({ status }: { status: Status }): boolean {
  return status === "complete" || status === "canceled" || status === "failed";
}

/** One that waits is not: a screen reader may hold back what is busy, and the request must be read. */
export function isBusy({ status }: Message): boolean {
  return status === "queued" || status === "streaming";
}
