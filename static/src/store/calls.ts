import type { Part } from "../fold/types.ts";

export type Call = Extract<Part, { type: "dynamic-tool" }>;

export function awaitsResult(part: Part): boolean {
  return part.type === "dynamic-tool" && !part.state.startsWith("output-");
}

export function awaitsApproval(part: Part): boolean {
  return part.type === "dynamic-tool" && part.state === "approval-requested";
}

/** The id of the reply that a `task` call has started. */
export function subAgentOf({ toolCallId }: Call, parts: readonly Part[]): string | undefined {
  for (const part of parts) {
    if (part.type === "data-task" && part.id === toolCallId)
      return (part.data as { message: string }).message;
  }
}
