import { Info } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { plural, t } from "../i18n.ts";
import { type Reading, textOf } from "../server/readings.ts";
import type { Attachment } from "../server/types.ts";
import { Dialog } from "../ui/dialog.tsx";
import { Note } from "../ui/note.tsx";
import { EncodingPicker } from "./encoding-picker.tsx";
import { useReading } from "./use-reading.ts";

export function ReadingDialog({ file }: { file: Attachment }) {
  const { reading, problem } = useReading(file.id);
  return (
    <Dialog heading={t("What the model reads")} wide>
      <div class="reading-file">
        <strong class="truncated" dir="auto">
          {file.name}
        </strong>
        <a class="text-button" href={file.url} download={file.name}>
          {t("Download")}
        </a>
      </div>
      {problem && <p role="alert">{problem}</p>}
      {reading && !problem && <Contents file={file} reading={reading} />}
    </Dialog>
  );
}

function Contents({ file, reading }: { file: Attachment; reading: Reading }) {
  const { left_out, percent, pictures, encoding, encodings } = reading;
  return (
    <>
      {left_out && <Note icon={Info}>{t("Left out: {things}.", { things: left_out })}</Note>}
      {percent !== null && (
        <label class="progress">
          {t("Reading the text in scans and pictures")}
          <progress key={percent > 0} value={percent / 100 || undefined} />
        </label>
      )}
      {(encoding || encodings.length > 0) && <EncodingPicker file={file} reading={reading} />}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      <section class="reading" tabIndex={0} aria-label={file.name}>
        {pictures.length > 0 && <Pictures name={file.name} urls={pictures} />}
        {(pictures.length === 0 || percent === null) && (
          <Text key={`${encoding?.id} ${percent === null}`} file={file.id} isImage={pictures.length > 0} />
        )}
      </section>
    </>
  );
}

function Pictures({ name, urls }: { name: string; urls: string[] }) {
  return (
    <>
      <p>
        {plural(
          "A model that sees images is shown this picture.",
          "A model that sees images is shown these {count} pictures.",
          urls.length,
        )}
      </p>
      {urls.map((url) => (
        <img key={url} src={url} alt={name} loading="lazy" />
      ))}
    </>
  );
}

/** A part at a time, since a browser takes seconds to lay out two million characters. */
function Text({ file, isImage }: { file: string; isImage: boolean }) {
  const [parts, setParts] = useState<Reading[]>([]);
  const [problem, setProblem] = useState("");
  const next = parts.length ? parts.at(-1)?.next : 0;

  function loadMore() {
    textOf(file, next ?? 0).then(
      (part) => setParts([...parts, part]),
      (error: Error) => setProblem(error.message),
    );
  }
  useEffect(loadMore, []);

  const hasText = !!parts[0]?.text;
  return (
    <>
      {isImage && parts.length > 0 && (
        <p>{hasText ? t("Any other model reads this text.") : t("No text was recognised in it.")}</p>
      )}
      {hasText && <pre>{parts.map(({ text }) => text)}</pre>}
      {problem && <p role="alert">{problem}</p>}
      {!!next && (
        <button type="button" class="button" onClick={loadMore}>
          {t("Show more")}
        </button>
      )}
    </>
  );
}
