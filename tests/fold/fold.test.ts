import { deepStrictEqual } from "node:assert";
import { describe, expect, test } from "vitest";
import { Fold } from "../../static/src/fold/fold.ts";
import { MAX_DEPTH } from "../../static/src/fold/partial-json.ts";
import type { Frame } from "../../static/src/fold/types.ts";
import { LIKE_THE_SDK, UNLIKE_THE_SDK } from "./streams.mjs";

function folded(frames: Frame[]): Fold {
  const fold = new Fold();
  for (const frame of frames) fold.apply(frame);
  return fold;
}

const stateOf = ({ parts, metadata }: Fold) => ({ parts, metadata });

function stepByStep(frames: Frame[]) {
  const fold = new Fold();
  return frames.map((frame) => {
    fold.apply(frame);
    return stateOf(fold);
  });
}

test.each(UNLIKE_THE_SDK)("unlike in the SDK, %s", (_, { frames, ...expected }) => {
  expect(JSON.parse(JSON.stringify(stateOf(folded(frames))))).toEqual(expected);
});

test("the cursor counts skipped frames too", () => {
  expect(folded([{ type: "text-end", id: "orphan" }, {} as Frame, { type: "start-step" }]).cursor).toBe(3);
});

describe("identity", () => {
  const opening: Frame[] = [
    { type: "start", messageId: "m", messageMetadata: { usage: { inputTokens: 1 } } },
    { type: "tool-input-start", toolCallId: "c", toolName: "search" },
    { type: "tool-input-delta", toolCallId: "c", inputTextDelta: '{"q": [' },
    { type: "data-progress", id: "p", data: 1 },
    { type: "text-start", id: "t" },
  ];

  test("a delta renews its own part and nothing else", () => {
    const fold = folded(opening);
    const before = stateOf(fold);

    fold.apply({ type: "text-delta", id: "t", delta: "Hi" });

    expect(fold.parts.map((part, at) => part === before.parts[at])).toEqual([true, true, false]);
    expect(fold.parts).toBe(fold.parts);
    expect(fold.metadata).toBe(before.metadata);
  });

  test("new metadata renews the metadata and not the parts", () => {
    const fold = folded(opening);
    const before = stateOf(fold);

    fold.apply({ type: "finish", messageMetadata: { usage: { outputTokens: 2 } } });

    expect(fold.metadata).not.toBe(before.metadata);
    expect(fold.parts).toBe(before.parts);
  });

  test.each<Frame>([
    { type: "finish-step" },
    { type: "start", messageId: "m" },
    { type: "text-delta", id: "orphan", delta: "x" },
    { type: "text-delta", id: "t", delta: "" },
    { type: "data-progress", id: "p", data: 1 },
    { type: "data-progress", id: "p", data: 2, transient: true },
    { type: "message-metadata", messageMetadata: { usage: { inputTokens: 1 } } },
  ])("%j renews nothing", (frame) => {
    const fold = folded(opening);
    const before = stateOf(fold);

    fold.apply(frame);

    expect(fold.parts).toBe(before.parts);
    expect(fold.metadata).toBe(before.metadata);
  });
});

test("metadata of any depth merges without overflowing the stack", () => {
  let deep = {};
  for (let depth = 0; depth < 50_000; depth++) deep = { deep };
  const frame: Frame = { type: "message-metadata", messageMetadata: { deep, model: "small" } };

  expect(folded([frame, frame]).metadata.model).toBe("small");
});

test.each([
  [MAX_DEPTH, { a: 1, b: 2 }],
  [MAX_DEPTH + 1, { b: 2 }],
])("objects in metadata are merged down to a limit, and past it replaced: %i deep", (depth, expected) => {
  const nested = (value: object) => Array.from({ length: depth }).reduce((deep) => ({ deep }), value);
  const frames = [{ a: 1 }, { b: 2 }].map((value) => ({ type: "finish", messageMetadata: nested(value) }));

  deepStrictEqual(folded(frames as Frame[]).metadata, nested(expected));
});

test("metadata has ordinary properties", () => {
  const { metadata } = folded([{ type: "finish", messageMetadata: { a: 1 } }]);

  expect(Object.getOwnPropertyDescriptors(metadata)).toEqual(Object.getOwnPropertyDescriptors({ a: 1 }));
});

describe.each<[string, Frame[], unknown[]]>(LIKE_THE_SDK)("%s", (_, frames, states) => {
  test("every prefix folds as in the SDK, step by step and at once", () => {
    const untouched = structuredClone(frames);

    deepStrictEqual(stepByStep(frames), states);
    deepStrictEqual(
      frames.map((_, last) => stateOf(folded(frames.slice(0, last + 1)))),
      states,
    );
    deepStrictEqual(frames, untouched);
  });

  test("a frame makes at most one new part object", () => {
    const states = stepByStep(frames);

    const fresh = states.map(({ parts }, at) =>
      parts.filter((part) => !states[at - 1]?.parts.includes(part)),
    );

    expect(fresh.filter((parts) => parts.length > 1)).toEqual([]);
  });
});
