import { signal } from "@preact/signals";

type OnNeed<Module> = Module | "loading" | "unavailable";

/** A getter for components: the first call fetches the module, and its arrival repaints them. */
export function onNeed<Module>(load: () => Promise<Module>): () => OnNeed<Module> {
  const state = signal<OnNeed<Module>>("loading");
  let wasAsked = false;

  async function fetchModule() {
    wasAsked = true;
    state.value = await load().catch(() => "unavailable" as const);
  }
  return () => {
    if (!wasAsked) void fetchModule();
    return state.value;
  };
}
