import { beforeEach, expect, test, vi } from "vitest";
import { RequestError } from "../../static/src/server/errors.ts";
import { type FakeServer, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;
let tab: Tab;

beforeEach(async () => {
  server = startServer();
  tab = await new Tab(server).open("c");
});

test("a message written offline keeps its model across a later pick and a reload", async () => {
  server.network = unreachable;
  tab.store.models.pick("c", "big");
  tab.store.outbox.add("c", "hello");
  tab.store.models.pick("c", "small");
  await answers();

  server.network = reliable;
  const reloaded = await new Tab(server, tab.storage).open("c");

  expect([server.conversations.get("c")?.model, reloaded.store.model.value.id]).toEqual(["big", "small"]);
});

test("a sent pick gives way to one made elsewhere, and one not on offer means the default", async () => {
  tab.store.models.pick("c", "big");
  tab.store.outbox.add("c", "hello");
  await tab.catchUp();
  expect(tab.store.model.value.id).toBe("big");

  await server.api.send("c", { id: "theirs", text: "hello", model: "only-for-others" });
  await tab.catchUp();

  expect(tab.store.model.value.id).toBe("small");
});

test("a message over budget is kept, and does not go out by itself when the budget resets", async () => {
  server.network = () => Promise.reject(new RequestError("Used up.", 429, 60_000, "over_budget"));
  tab.store.outbox.add("c", "hello");
  server.network = reliable;

  await vi.advanceTimersByTimeAsync(120_000);
  tab.store.connected();
  await answers();

  expect([server.messages, tab.texts]).toEqual([[], ["hello"]]);
});
