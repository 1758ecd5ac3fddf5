import { beforeEach, expect, test, vi } from "vitest";
import { type FakeServer, startServer } from "./fake-server.ts";
import { answers, Tab } from "./tab.ts";

let server: FakeServer;

beforeEach(() => {
  server = startServer();
});

test("a long conversation opens with its newest page, and loads earlier ones on request", async () => {
  server.exchange("c", "a", "b", "c");
  const tab = await new Tab(server).open("c");
  expect([tab.texts, tab.store.tree.value?.hasEarlier]).toEqual([["b", "B", "c", "C"], true]);

  await tab.store.tree.value?.loadEarlier();

  expect([tab.texts.join(""), tab.store.tree.value?.hasEarlier]).toEqual(["aAbBcC", false]);
});

test("a branch that ends on an older page is found", async () => {
  server.exchange("c", "a", "b", "c", "d");
  await server.api.changeConversation("c", { current: "m1" });
  const tab = await new Tab(server).open("c");
  expect(tab.texts).toEqual(["a", "A"]);
});

test("opening far back takes no more requests than opening at the newest", async () => {
  server.exchange("c", ..."abcdefghijkl");
  const requests = vi.spyOn(server.api, "messages");
  await new Tab(server).open("c");
  const atTheNewest = requests.mock.calls.length;

  await server.api.changeConversation("c", { current: "m1" });
  await new Tab(server).open("c");

  expect(requests).toHaveBeenCalledTimes(2 * atTheNewest);
});

test("a regenerated reply takes the place of the old one, whose branch can be found again", async () => {
  server.exchange("c", "a", "b");
  const tab = await new Tab(server).open("c");

  await tab.store.regenerate("m1");

  expect(tab.messages.map(({ id }) => id)).toEqual(["m0", "m4"]);
  expect(await tab.store.tree.value?.leafBelow(server.message("m1"))).toBe("m3");
});

test("a message announced without its parts is fetched", async () => {
  const tab = await new Tab(server).open("c");
  const { message } = server.ask("c", "a very long text");

  tab.store.hear({
    type: "event",
    event: "message.created",
    conversation: "c",
    message: { ...message, parts: null },
  });
  await answers();

  expect(tab.texts[0]).toBe("a very long text");
});

test("a conversation that was deleted while events were lost is dropped on resync", async () => {
  const tab = await new Tab(server).open("c");
  server.conversations.delete("c");

  tab.store.hear({ type: "event", event: "resync" });
  await answers();

  expect(tab.store.tree.value?.state.value).toBe("missing");
  expect(tab.store.conversations.listed.value).toEqual([]);
});
