import { FileText } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Attachment } from "../server/types.ts";
import { isImage } from "../store/files.ts";

/** A message's files: images as thumbnails, and the rest to download. */
export function Files({ files }: { files: Attachment[] }) {
  if (files.length === 0) return null;
  return (
    <ul class="files" aria-label={t("Attachments")}>
      {files.map((file) => (
        <li key={file.id}>{isImage(file) ? <Thumbnail {...file} /> : <Download {...file} />}</li>
      ))}
    </ul>
  );
}

function Thumbnail({ url, name }: Attachment) {
  return (
    <a class="thumbnail" href={url} target="_blank" rel="noreferrer" title={name}>
      <img src={url} alt={name} loading="lazy" />
    </a>
  );
}

function Download({ url, name }: Attachment) {
  return (
    <a class="chip" href={url} download={name}>
      <FileIcon />
      <FileName name={name} />
    </a>
  );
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
