import { batch, signal } from "@preact/signals";
import { t } from "../i18n.ts";
import type { Api } from "../server/api.ts";
import { type Problem, RequestError } from "../server/errors.ts";
import type { Attachment, Limits } from "../server/types.ts";

export interface Upload {
  key: number;
  conversation: string | null;
  file: File;
  /** How much of it has gone out. */
  fraction: number;
  problem?: Problem;
}

/** Files on their way to the server. They go one at a time, and so arrive in the order of their choosing. */
export class Uploads {
  private readonly all = signal<Upload[]>([]);
  private underway: { key: number; control: AbortController } | null = null;
  private lastKey = 0;

  constructor(
    private readonly api: Pick<Api, "upload">,
    private readonly limits: Limits,
    private readonly arrived: (conversation: string | null, attachment: Attachment) => void,
  ) {}

  of(conversation: string | null): Upload[] {
    return this.all.value.filter((upload) => upload.conversation === conversation);
  }

  pendingIn(conversation: string | null): number {
    return this.of(conversation).filter(({ problem }) => !problem).length;
  }

  /** `attached` counts the files that the message has already. */
  add(conversation: string | null, file: File, attached: number): void {
    const refusal = this.refusalOf(file, attached + this.pendingIn(conversation));
    const problem = refusal ? { message: refusal, temporary: false } : undefined;
    this.all.value = [...this.all.value, { key: ++this.lastKey, conversation, file, fraction: 0, problem }];
    void this.advance();
  }

  remove(key: number): void {
    this.all.value = this.all.value.filter((upload) => upload.key !== key);
    if (this.underway?.key === key) this.underway.control.abort();
  }

  clear(): void {
    for (const { key } of this.all.value) this.remove(key);
  }

  moveFromNewChat(conversation: string): void {
    for (const { key } of this.of(null)) this.change(key, { conversation });
  }

  private refusalOf(file: File, others: number): string | undefined {
    const { file_bytes, files_per_message: count } = this.limits;
    if (file.size > file_bytes) return t("A file can be at most {size} MiB.", { size: file_bytes / 2 ** 20 });
    if (others >= count) return t("A message can have at most {count} files.", { count });
  }

  private async advance(): Promise<void> {
    const next = this.all.value.find(({ problem }) => !problem);
    if (this.underway || !next) return;
    this.underway = { key: next.key, control: new AbortController() };
    await this.transfer(next, this.underway.control.signal);
    this.underway = null;
    void this.advance();
  }

  private async transfer({ key, file }: Upload, abort: AbortSignal): Promise<void> {
    try {
      const attachment = await this.api.upload(file, (fraction) => this.change(key, { fraction }), abort);
      const wanted = this.all.value.find((upload) => upload.key === key);
      batch(() => {
        this.remove(key);
        if (wanted) this.arrived(wanted.conversation, attachment);
      });
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      this.change(key, { problem: { message: error.message, temporary: error.temporary } });
    }
  }

  private change(key: number, changes: Partial<Upload>): void {
    this.all.value = this.all.value.map((upload) =>
      upload.key === key ? { ...upload, ...changes } : upload,
    );
  }
}
