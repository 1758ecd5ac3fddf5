import { FileText } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Attachment } from "../server/types.ts";
import { isImage, previewOf } from "../store/files.ts";
import { openDialog } from "../ui/dialog.tsx";
import { ReadingDialog } from "./reading-dialog.tsx";

/** A message's files. A user's open to what the model reads, and those that a reply made are downloaded. */
export function Files({ files, areMade }: { files: Attachment[]; areMade?: boolean }) {
  if (files.length === 0) return null;
  return (
    <ul class="files" aria-label={t("Attachments")}>
      {files.map((file) => (
        <li key={file.id}>{areMade ? <Made file={file} /> : <Attached file={file} />}</li>
      ))}
    </ul>
  );
}

function Attached({ file }: { file: Attachment }) {
  return (
    <button type="button" class={isImage(file) ? "thumbnail" : "chip"} onClick={() => showReading(file)}>
      <Face file={file} />
    </button>
  );
}

function Made({ file }: { file: Attachment }) {
  const { url, name } = file;
  const link = isImage(file)
    ? { class: "thumbnail", target: "_blank", rel: "noreferrer" }
    : { class: "chip", download: name };
  return (
    <a href={url} {...link}>
      <Face file={file} />
    </a>
  );
}

function Face({ file }: { file: Attachment }) {
  if (isImage(file)) return <img src={previewOf(file)} alt={file.name} title={file.name} loading="lazy" />;
  return (
    <>
      <FileIcon />
      <FileName name={file.name} />
    </>
  );
}

export function showReading(file: Attachment): void {
  openDialog(<ReadingDialog key={file.id} file={file} />);
}

export function FileIcon() {
  return (
    <span class="file-icon">
      <FileText />
    </span>
  );
}

export function FileName({ name }: { name: string }) {
  return (
    <span class="truncated" dir="auto" title={name}>
      {name}
    </span>
  );
}
