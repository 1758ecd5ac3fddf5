import type { UIDataTypes, UIMessageChunk, UIMessagePart, UITools } from "ai";

/** One entry of a reply's log: a chunk of the AI SDK's UI message stream. */
export type Frame = UIMessageChunk;

export type Part = UIMessagePart<UIDataTypes, UITools>;

export type FrameOf<Type extends Frame["type"]> = Extract<Frame, { type: Type }>;
export type Fields = Record<string, unknown>;
