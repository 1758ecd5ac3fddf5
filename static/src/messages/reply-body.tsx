import { Files } from "../files/files.tsx";
import type { Message } from "../server/types.ts";
import { filesOf } from "../store/files.ts";
import { NestedReply } from "../tools/nested-reply.ts";
import { PartView } from "./parts.tsx";
import { ReplyState } from "./reply-state.tsx";
import { Sources } from "./sources.tsx";

/** What a reply and a sub-agent's reply have in common. */
export function ReplyBody({ reply }: { reply: Message }) {
  return (
    <NestedReply value={ReplyBody}>
      {reply.metadata.heading && <h3 class="reply-heading">{reply.metadata.heading}</h3>}
      {reply.parts.map((part, index) => (
        <PartView key={index} part={part} reply={reply} />
      ))}
      <Files files={filesOf(reply.parts)} areMade />
      <Sources parts={reply.parts} />
      <ReplyState reply={reply} />
    </NestedReply>
  );
}
