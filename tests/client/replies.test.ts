import { beforeEach, expect, test, vi } from "vitest";
import { type FakeServer, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;
let reply: string;

beforeEach(() => {
  server = startServer();
  reply = server.ask("c", "Count").reply.id;
});

async function watching(...deltas: string[]): Promise<Tab> {
  const tab = await new Tab(server).open("c");
  server.say(reply, ...deltas);
  await tab.catchUp();
  return tab;
}

test("the first frame turns a queued reply into a streaming one", async () => {
  const tab = await watching("one");
  expect(tab.messages[1]?.status).toBe("streaming");
});

test("fetched text stays on screen, and is not doubled, while the replay catches up", async () => {
  server.say(reply, "a", "b", "c", "d", "e", "f");
  const tab = await new Tab(server).open("c");
  server.say(reply, "g");

  const seen = server.wire.splice(0).map((delivery) => {
    tab.store.hear(delivery);
    return tab.texts[1];
  });

  expect([...new Set(seen)]).toEqual(["abcdef", "abcdefg"]);
});

test("frames after a gap are not applied, and the reply is joined again at its cursor", async () => {
  const tab = await watching("a");
  server.say(reply, "b");
  server.wire = [];
  server.say(reply, "c");
  await tab.catchUp();
  expect(tab.texts[1]).toBe("a");

  await vi.runOnlyPendingTimersAsync();
  await tab.catchUp();

  expect(server.commands.at(-1)).toEqual({ type: "join", stream: reply, cursor: 3 });
  expect(tab.texts[1]).toBe("abc");
});

test.each(["not_found", "bad_cursor", "gone", "too_many", "unavailable"])(
  "a join refused with %s neither blanks nor ends the reply",
  async (code) => {
    const tab = await watching("a", "b");
    server.hangUp();
    server.network = unreachable;

    tab.store.hear({ type: "error", stream: reply, code });
    await answers();
    expect([tab.texts[1], tab.messages[1]?.status]).toEqual(["ab", "streaming"]);

    server.say(reply, "c");
    await vi.runOnlyPendingTimersAsync();
    await tab.catchUp();
    expect(tab.texts[1]).toBe("abc");
  },
);

test("a reply whose frames are gone is read from the stored message", async () => {
  const tab = await watching("a");
  server.say(reply, "b");
  server.end(reply);

  tab.store.hear({ type: "error", stream: reply, code: "gone" });
  await answers();

  expect([tab.texts[1], tab.messages[1]?.status]).toEqual(["ab", "complete"]);
});

test("a failed reply keeps its text and says why", async () => {
  const tab = await watching("a");
  server.end(reply, "failed", { type: "error", errorText: "The provider hung up." });
  await tab.catchUp();

  expect(tab.texts[1]).toBe("a");
  expect(tab.messages[1]).toMatchObject({ status: "failed", error: { message: "The provider hung up." } });
});

test("going to another conversation and back touches no stream", async () => {
  const tab = await watching("a");
  const commands = [...server.commands];

  tab.store.open(null);
  server.say(reply, "b");
  await tab.catchUp();
  tab.store.open("c");
  expect(tab.texts[1]).toBe("ab");

  await answers();
  expect(server.commands).toEqual(commands);
});
