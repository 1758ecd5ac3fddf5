import type { Part } from "../fold/types.ts";
import type { Attachment } from "../server/types.ts";

/** The files of a stored message. */
export function filesOf(parts: readonly Part[]): Attachment[] {
  return parts
    .filter((part) => part.type === "file")
    .map(({ url, filename, mediaType, providerMetadata }) => {
      const id = url.split("/").findLast(Boolean) ?? "";
      // A reply's file comes as a frame, which has no field for a name.
      const name = filename ?? String(providerMetadata?.steadychat?.filename ?? "");
      return { id, name, media_type: mediaType, url, sent: true };
    });
}

export function isImage({ media_type }: Attachment): boolean {
  return media_type.startsWith("image/");
}

/** Browsers cannot show every format, so those get the picture that a model is shown. */
export function previewOf({ media_type, url }: Attachment): string {
  return /^image\/(png|jpeg|gif|webp|avif|bmp)$/.test(media_type) ? url : `${url}pictures/0/`;
}
