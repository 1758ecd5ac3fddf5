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

/** The latest pick for each file, until the server has read the file in it. */
const picks = signal<Record<string, string | undefined>>({});
let earlierPicks: Promise<unknown> = Promise.resolve();

export function pickUnderway(file: string): string | undefined {
  return picks.value[file];
}

/** One at a time, since arrow keys make a pick at each step, and the last one has to win. */
export function pickEncoding(file: string, encoding: string): Promise<void> {
  picks.value = { ...picks.value, [file]: encoding };
  const isLatest = () => picks.value[file] === encoding;
  async function send() {
    try {
      if (isLatest()) remember(file, await changeEncoding(file, encoding));
    } finally {
      if (isLatest()) picks.value = { ...picks.value, [file]: undefined };
    }
  }
  const sent = earlierPicks.then(send, send);
  earlierPicks = sent;
  return sent;
}
