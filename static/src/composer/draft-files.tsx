import { CircleAlert, X } from "lucide-preact";
import { t } from "../i18n.ts";
import { FileIcon, FileName } from "../messages/files.tsx";
import type { Attachment } from "../server/types.ts";
import type { Drafts } from "../store/drafts.ts";
import { isImage } from "../store/files.ts";
import type { Upload } from "../store/uploads.ts";
import { IconButton } from "../ui/icon-button.tsx";
import { Note } from "../ui/note.tsx";

interface Props {
  drafts: Drafts;
  conversation: string | null;
  /** The button that was used has gone, and the focus with it. */
  afterRemoval(): void;
}

/** A draft's files: those that have arrived, those on their way, and those that failed. */
export function DraftFiles(props: Props) {
  const { drafts, conversation } = props;
  const { files } = drafts.get(conversation);
  const uploads = drafts.uploads.of(conversation);
  const pending = uploads.filter(({ problem }) => !problem);
  return (
    <>
      {files.length + pending.length > 0 && (
        <ul class="files" aria-label={t("Attachments")}>
          {files.map((file) => (
            <Arrived key={file.id} file={file} {...props} />
          ))}
          {pending.map((upload) => (
            <Pending key={upload.key} upload={upload} {...props} />
          ))}
        </ul>
      )}
      <div class="failed-uploads">
        {uploads.map((upload) => (
          <Failed key={upload.key} upload={upload} {...props} />
        ))}
      </div>
    </>
  );
}

function Arrived({ file, drafts, conversation, afterRemoval }: Props & { file: Attachment }) {
  return (
    <li class="chip">
      {isImage(file) ? <img src={file.url} alt="" /> : <FileIcon />}
      <FileName name={file.name} />
      <Remove name={file.name} run={() => drafts.detach(conversation, file)} after={afterRemoval} />
    </li>
  );
}

function Pending({ upload: { key, file, fraction }, drafts, afterRemoval }: Props & { upload: Upload }) {
  return (
    <li class="chip">
      <FileIcon />
      <UploadProgress name={file.name} fraction={fraction} />
      <Remove name={file.name} run={() => drafts.uploads.remove(key)} after={afterRemoval} />
    </li>
  );
}

function Failed({ upload, drafts, afterRemoval }: Props & { upload: Upload }) {
  const { key, file, problem } = upload;
  if (!problem) return null;
  function retry() {
    drafts.retry(upload);
    afterRemoval();
  }
  return (
    <div class="draft-problem" role="alert">
      <Note icon={CircleAlert} action={problem.temporary && { label: t("Retry"), run: retry }}>
        {t("{name} was not attached. {reason}", { name: file.name, reason: problem.message })}
      </Note>
      <Remove name={file.name} run={() => drafts.uploads.remove(key)} after={afterRemoval} />
    </div>
  );
}

function Remove({ name, run, after }: { name: string; run(): void; after(): void }) {
  function remove() {
    run();
    after();
  }
  return <IconButton icon={X} label={t("Remove {name}", { name })} onClick={remove} />;
}

/** Once all of a file has gone out, the server reads it, for a time that nobody can tell. */
function UploadProgress({ name, fraction }: { name: string; fraction: number }) {
  const isOut = fraction === 1;
  return (
    <div class="progress">
      <FileName name={name} />
      <progress
        key={isOut}
        aria-label={t("Uploading {name}", { name })}
        value={isOut ? undefined : fraction}
      />
    </div>
  );
}
