import type { Message } from "../server/types.ts";
import { PartView } from "./parts.tsx";
import { ReplyState } from "./reply-state.tsx";
import { Sources } from "./sources.tsx";

/** One that waits is not: a screen reader may hold back what is busy, and the request must be read. */
export function isBusy({ status }: Message): boolean {
  return status === "queued" || status === "streaming";
}

/** What a reply and a sub-agent's reply have in common. */
export function ReplyBody({ reply }: { reply: Message }) {
  return (
    <>
      {reply.metadata.heading && <h3 class="reply-heading">{reply.metadata.heading}</h3>}
      {reply.parts.map((part, index) => (
        <PartView key={index} part={part} reply={reply} />
      ))}
      <Sources parts={reply.parts} />
      <ReplyState reply={reply} />
    </>
  );
}
