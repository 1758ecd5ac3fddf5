import type { Api } from "../server/api.ts";
import type { Attachment, Limits } from "../server/types.ts";
import type { Kept } from "./kept.ts";
import { type Upload, Uploads } from "./uploads.ts";

export interface Draft {
  text: string;
  files: Attachment[];
}

const BLANK: Draft = { text: "", files: [] };

/** What the user has typed or attached and not sent, for each conversation. `null` is the new chat. */
export class Drafts {
  readonly uploads: Uploads;

  constructor(
    private readonly kept: Kept<Draft>,
    private readonly api: Pick<Api, "upload" | "deleteAttachment">,
    limits: Limits,
  ) {
    this.uploads = new Uploads(api, limits, (conversation, file) =>
      this.change(conversation, { files: [...this.get(conversation).files, file] }),
    );
  }

  get(conversation: string | null): Draft {
    return this.kept.get(conversation) ?? BLANK;
  }

  change(conversation: string | null, changes: Partial<Draft>): void {
    const draft = { ...this.get(conversation), ...changes };
    this.kept.set(conversation, draft.text || draft.files.length > 0 ? draft : undefined);
  }

  attach(conversation: string | null, files: Iterable<File>): void {
    for (const file of files) this.uploads.add(conversation, file, this.get(conversation).files.length);
  }

  retry({ key, conversation, file }: Upload): void {
    this.uploads.remove(key);
    this.attach(conversation, [file]);
  }

  detach(conversation: string | null, file: Attachment): void {
    this.change(conversation, { files: this.get(conversation).files.filter(({ id }) => id !== file.id) });
    // If this fails, the server deletes the file later, as one that was never sent.
    if (!file.sent) this.api.deleteAttachment(file.id).catch(() => {});
  }

  /** Empties the draft, and returns what it held. */
  take(conversation: string | null): Draft {
    const draft = this.get(conversation);
    this.kept.set(conversation, undefined);
    for (const { key } of this.uploads.of(conversation)) this.uploads.remove(key);
    return draft;
  }

  /** Goes before whatever has been written since. */
  putBack(conversation: string | null, { text, files }: Draft): void {
    const since = this.get(conversation);
    this.change(conversation, {
      text: [text, since.text].filter(Boolean).join("\n\n"),
      files: [...files, ...since.files],
    });
  }

  discard(conversation: string | null): void {
    for (const file of this.take(conversation).files) this.detach(conversation, file);
  }

  moveFromNewChat(conversation: string): void {
    this.kept.moveFromNewChat(conversation);
    this.uploads.moveFromNewChat(conversation);
  }
}
