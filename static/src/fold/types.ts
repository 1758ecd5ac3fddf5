import type { UIDataTypes, UIMessageChunk, UIMessagePart, UITools } from "ai";

/** One entry of a reply's log: a chunk of the AI SDK's UI message stream. */
export type Frame = UIMessageChunk;

export type Part = UIMessagePart<UIDataTypes, UITools>;
export type TextPart = Extract<Part, { type: "text" }>;
export type ReasoningPart = Extract<Part, { type: "reasoning" }>;
export type ToolPart = Extract<Part, { toolCallId: string }>;
export type DataPart = Extract<Part, { type: `data-${string}` }>;

export type FrameOf<Type extends Frame["type"]> = Extract<Frame, { type: Type }>;
export type Fields = Record<string, unknown>;
