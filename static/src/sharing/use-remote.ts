import { useEffect, useRef, useState } from "preact/hooks";
import type { Conversation } from "../server/types.ts";

/** Something that the server keeps about a conversation. It is fetched again when either may have changed. */
export function useRemote<Value>(conversation: Conversation, load: () => Promise<Value>) {
  const [value, setValue] = useState<Value>();
  const [loadProblem, setLoadProblem] = useState("");
  const [problem, setProblem] = useState("");
  const clock = useRef(0);

  async function reload() {
    const asked = ++clock.current;
    try {
      const loaded = await load();
      if (asked === clock.current) setValue(loaded);
      setLoadProblem("");
    } catch (error) {
      setLoadProblem((error as Error).message);
    }
  }

  async function change(work: Promise<unknown>) {
    setProblem("");
    // The API names the field at fault, which a dialog with one field need not.
    await work.catch((error: Error) => setProblem(error.message.replace(/^username: /, "")));
    await reload();
  }

  useEffect(() => void reload(), [conversation]);
  return { value, problem: problem || loadProblem, change };
}

export type Change = (work: Promise<unknown>) => Promise<void>;
