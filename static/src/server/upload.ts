import { t } from "../i18n.ts";
import { RequestError, refusal, unreachable } from "./errors.ts";
import { csrfToken } from "./session.ts";
import type { Attachment } from "./types.ts";

type OnProgress = (fraction: number) => void;

export function upload(file: File, onProgress: OnProgress, abort: AbortSignal): Promise<Attachment> {
  return sendFile(`/api/attachments/?${new URLSearchParams({ name: file.name })}`, file, onProgress, abort);
}

export async function sendFile<T>(
  url: string,
  file: File,
  onProgress: OnProgress,
  abort: AbortSignal,
): Promise<T> {
  await requireReadable(file);
  if (abort.aborted) throw unreachable();
  const request = await post(url, file, onProgress, abort);
  if (request.status === 0) throw unreachable();
  if (request.status === 201 && request.response) return request.response;
  throw refusal(request.status, request.response, request.getResponseHeader("Retry-After"));
}

/** A dropped folder looks like a file, and sending it fails just as a lost connection does. */
async function requireReadable(file: File): Promise<void> {
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new RequestError(t("This cannot be read. It is a folder, or has been moved or changed."), 400);
  }
}

/** `fetch` does not report an upload's progress. */
function post(url: string, file: File, onProgress: OnProgress, abort: AbortSignal): Promise<XMLHttpRequest> {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.setRequestHeader("Accept", "application/json");
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 1);
    request.onloadend = () => resolve(request);
    abort.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
