import { useState } from "preact/hooks";
import { t } from "../i18n.ts";
import type { Reading } from "../server/readings.ts";
import type { Attachment } from "../server/types.ts";
import { pickEncoding, pickUnderway } from "./use-reading.ts";

/** Nothing in such a file says what its bytes mean, so its user checks a sample. */
export function EncodingPicker({ file, reading }: { file: Attachment; reading: Reading }) {
  const { encoding, encodings, sample } = reading;
  const [problem, setProblem] = useState("");
  const picked = pickUnderway(file.id);

  function pick(id: string) {
    setProblem("");
    pickEncoding(file.id, id).catch((error: Error) => setProblem(error.message));
  }

  return (
    <div class="encoding">
      {encoding && (
        <p>
          {t("{name} was read as {encoding}. Do these letters look right?", {
            name: file.name,
            encoding: encoding.name,
          })}
        </p>
      )}
      {sample && <samp dir="auto">{sample}</samp>}
      {encodings.length > 0 && (
        <label>
          {t("Encoding")}
          <select
            value={picked ?? encoding?.id ?? "utf-8"}
            onChange={(event) => pick(event.currentTarget.value)}
          >
            {encodings.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        </label>
      )}
      {picked && <p role="status">{t("Reading the file again…")}</p>}
      {file.sent && encodings.length > 0 && (
        <p>{t("If you pick another, later replies get the new text.")}</p>
      )}
      {problem && <p role="alert">{problem}</p>}
    </div>
  );
}
