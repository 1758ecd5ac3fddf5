// `@durable-streams/server` on disk, fed by its own batching producer from the same process.
import { createServer } from "node:http";
import { DurableStream, IdempotentProducer } from "@durable-streams/client";
import { DurableStreamTestServer } from "@durable-streams/server";
import { readFrames } from "./provider.mjs";

const store = new DurableStreamTestServer({ host: "127.0.0.1", port: 0, dataDir: process.env.DATA_FOLDER });
const address = await store.start();

async function produce(prompt, stream) {
  // It may batch for as long as Steadychat does. With its default of 5 ms, each token is a request and an fsync.
  const options = { autoClaim: true, lingerMs: 30, onError: console.error };
  const producer = new IdempotentProducer(stream, "provider", options);
  await readFrames(prompt, (frame) => producer.append(frame));
  await producer.close();
}

createServer(async (request, response) => {
  const [, route, prompt] = request.url.split("/");
  if (route === "ask") {
    const url = `${address}/${prompt}`;
    produce(prompt, await DurableStream.create({ url, contentType: "application/json" })).catch(
      console.error,
    );
    response.writeHead(307, { Location: `${url}?offset=-1&live=sse` });
  }
  response.end();
}).listen({ host: "127.0.0.1", port: Number(process.argv.at(-1)), backlog: 2048 });
