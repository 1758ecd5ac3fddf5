import type { Part } from "../fold/types.ts";

const REFERENCE = /\[\[source:[a-z]+:[\da-f-]{36}(?::\d+-\d+)?\]\]/g;

export function hasReferences(part: Part): boolean {
  if (part.type === "source-url") return !!part.providerMetadata?.steadychat?.titleReference;
  return "output" in part && typeof part.output === "string" && part.output.search(REFERENCE) >= 0;
}

/** For a reply that is still being written, whose references have not been filled in. */
export function withoutReferences(text: string): string {
  return text.replace(REFERENCE, "…");
}

/** Whether the server has said that a source is deleted, or not this user's to see. */
export function isOutOfReach(source: Extract<Part, { type: "source-url" }>): boolean {
  return hasReferences(source) && ["[Deleted]", "[Private]"].includes(source.title ?? "");
}
