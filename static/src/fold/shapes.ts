/** The fields that the fold reads from each type of frame. */

import type { Fields, Frame } from "./types.ts";

type Shape = [required: string[], optional: string[]];

const PROVIDER = ["providerMetadata"];
const TOOL = ["providerMetadata", "providerExecuted", "toolMetadata", "dynamic"];

// `finish-step`, `abort` and `error` change neither parts nor metadata, so they need no shape.
const SHAPES = new Map<string, Shape>(
  Object.entries<Shape>({
    start: [[], ["messageId", "messageMetadata"]],
    finish: [[], ["messageMetadata"]],
    "message-metadata": [["messageMetadata"], []],
    "start-step": [[], []],
    "reset-step": [[], []],
    "text-start": [["id"], PROVIDER],
    "text-delta": [["id", "delta"], PROVIDER],
    "text-end": [["id"], [...PROVIDER, "citations"]],
    "reasoning-start": [["id"], PROVIDER],
    "reasoning-delta": [["id", "delta"], PROVIDER],
    "reasoning-end": [["id"], PROVIDER],
    "tool-input-start": [
      ["toolCallId", "toolName"],
      [...TOOL, "title", "inputEncoding"],
    ],
    "tool-input-delta": [["toolCallId", "inputTextDelta"], []],
    "tool-input-available": [
      ["toolCallId", "toolName", "input"],
      [...TOOL, "title"],
    ],
    "tool-input-error": [["toolCallId", "toolName", "input", "errorText"], TOOL],
    "tool-approval-request": [
      ["toolCallId", "approvalId"],
      ["approvalDescriptor", "inputSchemaInput", "reason", "isAutomatic", "signature"],
    ],
    "tool-approval-response": [
      ["approvalId", "approved"],
      [...PROVIDER, "providerExecuted", "reason"],
    ],
    "tool-output-available": [
      ["toolCallId", "output"],
      [...TOOL, "preliminary"],
    ],
    "tool-output-error": [["toolCallId", "errorText"], TOOL],
    "tool-output-denied": [["toolCallId"], []],
    file: [["url", "mediaType"], PROVIDER],
    "reasoning-file": [["url", "mediaType"], PROVIDER],
    "source-url": [
      ["sourceId", "url"],
      [...PROVIDER, "title"],
    ],
    "source-document": [
      ["sourceId", "mediaType", "title"],
      [...PROVIDER, "filename"],
    ],
    custom: [["kind"], PROVIDER],
    "steering-message": [["id", "parts"], []],
  }),
);
const DATA: Shape = [["data"], ["id", "transient"]];

const isString = (value: unknown) => typeof value === "string";
const isBoolean = (value: unknown) => typeof value === "boolean";
const isPresent = (value: unknown) => value !== undefined;

// A field has the same type in every frame. Those not listed are strings.
const FIELD_TYPES: Record<string, (value: unknown) => boolean> = {
  approved: isBoolean,
  dynamic: isBoolean,
  isAutomatic: isBoolean,
  preliminary: isBoolean,
  providerExecuted: isBoolean,
  transient: isBoolean,
  messageMetadata: isObject,
  providerMetadata: isObject,
  toolMetadata: isObject,
  citations: Array.isArray,
  parts: Array.isArray,
  approvalDescriptor: isPresent,
  data: isPresent,
  input: isPresent,
  inputSchemaInput: isPresent,
  output: isPresent,
};

/** A copy of `frame` with only the fields of its shape, or undefined if it has no shape or breaks it. */
export function conform(frame: unknown): Frame | undefined {
  if (!isObject(frame) || typeof frame.type !== "string") return undefined;
  const shape = frame.type.startsWith("data-") ? DATA : SHAPES.get(frame.type);
  if (!shape) return undefined;
  const [required, optional] = shape;
  const known: Fields = { type: frame.type };
  for (const name of [...required, ...optional]) {
    if ((FIELD_TYPES[name] ?? isString)(frame[name])) known[name] = frame[name];
    else if (required.includes(name) || frame[name] != null) return undefined;
  }
  return known as Frame;
}

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function pick(source: Fields, ...names: string[]): Fields {
  const picked: Fields = {};
  for (const name of names) if (source[name] !== undefined) picked[name] = source[name];
  return picked;
}
