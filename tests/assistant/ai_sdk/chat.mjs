// The SDK's own Chat, as `useChat` makes it. Takes one call a line, and prints its state when each is over.
import { createInterface } from "node:readline";

const [name, api, token, id] = process.argv.slice(2);
const sdk = await import(name);

class Chat extends sdk.AbstractChat {}

const state = {
  status: "ready",
  messages: [],
  snapshot: (value) => structuredClone(value),
  pushMessage: (message) => state.messages.push(structuredClone(message)),
  popMessage: () => state.messages.pop(),
  replaceMessage: (index, message) => state.messages.splice(index, 1, structuredClone(message)),
};

const transport = new sdk.DefaultChatTransport({ api, headers: { Authorization: `Bearer ${token}` } });
const chat = new Chat({ id, state, transport });

const extras = {
  setMessages: (messages) => Object.assign(state, { messages }),
  async untilReading() {
    while (state.status !== "streaming") await new Promise(setImmediate);
  },
  validate: () => sdk.validateUIMessages({ messages: state.messages }),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const [method, argument] = JSON.parse(line);
  await (extras[method] ?? chat[method])(argument ?? undefined);
  console.log(
    JSON.stringify({ status: state.status, error: state.error?.message, messages: state.messages }),
  );
});
