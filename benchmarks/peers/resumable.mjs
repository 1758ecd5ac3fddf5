// `resumable-stream` in its cheapest case: the first reader never leaves, so no token goes through Redis.
import { createServer } from "node:http";
import { createResumableStreamContext } from "resumable-stream";
import { readFrames } from "./provider.mjs";

const context = createResumableStreamContext({ waitUntil: null });

function answer(prompt) {
  return new ReadableStream({
    async start(controller) {
      await readFrames(prompt, (frame) => controller.enqueue(`data: ${frame}\n\n`));
      controller.close();
    },
  });
}

createServer(async (request, response) => {
  const [, route, prompt] = request.url.split("/");
  if (route === "ask") {
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for await (const event of await context.createNewResumableStream(prompt, () => answer(prompt)))
      response.write(event);
  }
  response.end();
}).listen({ host: "127.0.0.1", port: Number(process.argv.at(-1)), backlog: 2048 });
