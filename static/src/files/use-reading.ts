import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import type { RequestError } from "../server/errors.ts";
import { changeEncoding, type Reading, readingOf } from "../server/readings.ts";
import type { Attachment } from "../server/types.ts";

const POLL_MS = 1500;

/** Shared, so that an encoding which is picked in the dialog shows in the draft too. */
const readings = signal<Record<string, Reading>>({});

function remember(file: string, reading: Reading): void {
  readings.value = { ...readings.value, [file]: { ...reading, text: "" } };
}

export function knownReading(file: string): Reading | undefined {
  return readings.value[file];
}

/** Whether it is known to be an image without text, and so of no use to a model that cannot see. */
export function isPhoto({ id }: Attachment): boolean {
  const reading = knownReading(id);
  return !!reading && reading.pictures.length > 0 && reading.size === 0;
}

/** How a file was read, without its text. It follows OCR until that is done. */
export function useReading(file: string): { reading?: Reading; problem: string } {
  const [problem, setProblem] = useState("");
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    let isWanted = true;
    async function load() {
      const again = await readingOf(file).then(arrived, failed);
      if (again && isWanted) timer = setTimeout(load, POLL_MS);
    }
    function arrived(reading: Reading): boolean {
      remember(file, reading);
      setProblem("");
      return reading.percent !== null;
    }
    function failed(error: RequestError): boolean {
      setProblem(error.message);
      return error.temporary;
    }
    void load();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [file]);
  return { reading: knownReading(file), problem };
}

export async function pickEncoding(file: string, encoding: string): Promise<void> {
  remember(file, await changeEncoding(file, encoding));
}
