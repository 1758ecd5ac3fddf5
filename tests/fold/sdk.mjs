/** The AI SDK's own fold, as the oracle for ours. */

import { readUIMessageStream, uiMessageChunkSchema } from "ai";

/**
 * The SDK's `{parts, metadata}` after each frame, and the positions of the frames it refused.
 * A refusal is fatal to the SDK, so it starts over without that frame: this is what "skipped" means.
 */
export async function sdkFold(frames) {
  const refused = new Set();
  for (const [position, frame] of frames.entries()) {
    if (!(await uiMessageChunkSchema().validate(frame)).success) refused.add(position);
  }
  for (;;) {
    const states = await statesUntilRefusal(frames, refused);
    if (states.length === frames.length) return { states, refused: [...refused] };
    refused.add(states.length);
  }
}

/** Not every frame makes the SDK yield a message, so a marker that does follows each one. */
async function statesUntilRefusal(frames, refused) {
  const marked = frames.flatMap((frame, position) => {
    const marker = { type: "message-metadata", messageMetadata: { position } };
    return refused.has(position) ? [marker] : [structuredClone(frame), marker];
  });
  const states = [];
  for await (const message of readUIMessageStream({ stream: ReadableStream.from(marked) })) {
    const { position, ...metadata } = message.metadata ?? {};
    if (position === states.length)
      states.push(JSON.parse(JSON.stringify({ parts: message.parts, metadata })));
  }
  return states;
}
