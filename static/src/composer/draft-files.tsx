import { CircleAlert, EyeOff, X } from "lucide-preact";
import { EncodingPicker } from "../files/encoding-picker.tsx";
import { FileIcon, FileName, showReading } from "../files/files.tsx";
import { isPhoto, knownReading, useReading } from "../files/use-reading.ts";
import { t } from "../i18n.ts";
import type { Reading } from "../server/readings.ts";
import type { Attachment } from "../server/types.ts";
import type { Drafts } from "../store/drafts.ts";
import { isImage, previewOf } from "../store/files.ts";
import type { Upload } from "../store/uploads.ts";
import { useApp } from "../ui/context.ts";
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
      <Notes files={files} />
      <div class="failed-uploads">
        {uploads.map((upload) => (
          <Failed key={upload.key} upload={upload} {...props} />
        ))}
      </div>
    </>
  );
}

function Arrived({ file, drafts, conversation, afterRemoval }: Props & { file: Attachment }) {
  const { reading } = useReading(file.id);
  const status = reading && statusOf(reading);
  return (
    <li class="chip">
      <button type="button" class="open-file" onClick={() => showReading(file)}>
        {isImage(file) ? <img src={previewOf(file)} alt="" /> : <FileIcon />}
        <span>
          <FileName name={file.name} />
          {status && <small class="truncated">{status}</small>}
        </span>
      </button>
      <Remove name={file.name} run={() => drafts.detach(conversation, file)} after={afterRemoval} />
    </li>
  );
}

/** Most models need no text of an image, so its OCR is not worth a mention. */
function statusOf({ percent, pictures, left_out, encoding }: Reading): string {
  if (percent !== null && pictures.length === 0) return t("Reading scans: {percent}%", { percent });
  if (left_out) return t("Left out: {things}", { things: left_out });
  return encoding?.name ?? "";
}

/** What the user should know of the files before they send them. */
function Notes({ files }: { files: Attachment[] }) {
  const model = useApp().store.model.value;
  return (
    <div class="draft-notes">
      {files.map((file) => {
        const reading = knownReading(file.id);
        return (
          !file.sent && reading?.encoding && <EncodingPicker key={file.id} file={file} reading={reading} />
        );
      })}
      {model && !model.sees_images && files.some(isImage) && !files.some(isPhoto) && (
        <Note icon={EyeOff}>
          {t("{model} cannot see images, so it gets only the text that is recognised in them.", {
            model: model.label,
          })}
        </Note>
      )}
    </div>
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
