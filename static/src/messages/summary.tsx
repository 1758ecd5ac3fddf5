import { FoldVertical } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { plural, t } from "../i18n.ts";
import { Markdown } from "../markdown/markdown.tsx";
import { summaryIn } from "../server/api.ts";
import { isNotFound } from "../server/errors.ts";
import type { Message } from "../server/types.ts";
import { Disclosure } from "../ui/disclosure.tsx";
import { Link } from "../ui/link.tsx";

export interface Summarised {
  /** The last message that the summary covers. */
  through: string;
  messages: number;
}

/** Marks the reply for which earlier messages were replaced by a summary. */
export function Summary({ reply, through, messages }: Summarised & { reply: Message }) {
  const line = plural(
    "One earlier message was summarised for the model",
    "{count} earlier messages were summarised for the model",
    messages,
  );
  return (
    <Disclosure
      line={
        <>
          <FoldVertical />
          <span>{line}</span>
        </>
      }
    >
      <SummaryText reply={reply.id} />
      <p>
        <Link conversation={reply.conversation} mark={{ message: through }}>
          {t("Go to the last message that it covers")}
        </Link>
      </p>
    </Disclosure>
  );
}

function SummaryText({ reply }: { reply: string }) {
  const [text, setText] = useState<string>();
  const [note, setNote] = useState(t("Loading…"));
  useEffect(() => {
    summaryIn(reply).then(setText, (error: Error) =>
      setNote(isNotFound(error) ? t("This summary is no longer kept.") : error.message),
    );
  }, [reply]);
  return text === undefined ? <p>{note}</p> : <Markdown text={text} growing={false} />;
}
