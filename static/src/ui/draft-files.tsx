import { CircleAlert, X } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Drafts } from "../store/drafts.ts";
import { isImage } from "../store/files.ts";
import type { Upload } from "../store/uploads.ts";
import { FileIcon, FileName } from "./files.tsx";
import { IconButton } from "./icon-button.tsx";
import { Note } from "./note.tsx";

interface Props {
  drafts: Drafts;
  conversation: string | null;
  /** The button that was used has gone, and the focus with it. */
  afterRemoval(): void;
}

/** A draft's files: those that have arrived, those on their way, and those that failed. */
export function DraftFiles({ drafts, conversation, afterRemoval }: Props) {
  const { files } = drafts.get(conversation);
  const uploads = drafts.uploads.of(conversation);
  const pending = uploads.filter(({ problem }) => !problem);
  const removing = (change: () => void) => () => {
    change();
    afterRemoval();
  };
  const removeButton = (name: string, remove: () => void) => (
    <IconButton icon={X} label={t("Remove {name}", { name })} onClick={removing(remove)} />
  );
  const cancelButton = ({ key, file }: Upload) => removeButton(file.name, () => drafts.uploads.remove(key));

  return (
    <>
      {files.length + pending.length > 0 && (
        <ul class="files" aria-label={t("Attachments")}>
          {files.map((file) => (
            <li key={file.id} class="chip">
              {isImage(file) ? <img src={file.url} alt="" /> : <FileIcon />}
              <FileName name={file.name} />
              {removeButton(file.name, () => drafts.detach(conversation, file))}
            </li>
          ))}
          {pending.map((upload) => (
            <li key={upload.key} class="chip">
              <FileIcon />
              <UploadProgress name={upload.file.name} fraction={upload.fraction} />
              {cancelButton(upload)}
            </li>
          ))}
        </ul>
      )}
      {uploads.map(
        (upload) =>
          upload.problem && (
            <div key={upload.key} class="draft-problem" role="alert">
              <Note
                icon={CircleAlert}
                action={
                  upload.problem.temporary && { label: t("Retry"), run: removing(() => drafts.retry(upload)) }
                }
              >
                {t("{name} was not attached. {reason}", {
                  name: upload.file.name,
                  reason: upload.problem.message,
                })}
              </Note>
              {cancelButton(upload)}
            </div>
          ),
      )}
    </>
  );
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
