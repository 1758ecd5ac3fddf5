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
  const requests = vi.spyOn(server.api, "branch");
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
  await tab.stepTo("m1");
  expect(tab.texts.join("")).toBe("aAbB");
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

test("after the first message of a long conversation is edited, a fresh page leads back to all of it", async () => {
  server.exchange("c", ..."abcde");
  server.ask("c", "edited", null, { parent: null });
  const tab = await new Tab(server).open("c");
  expect(tab.versions).toEqual([2, 1]);

  await tab.stepTo("m0");

  expect(tab.texts.join("")).toBe("aAbBcCdDeE");
});

test("an edit of a message that is not loaded here, made on another device, arrives with its versions", async () => {
  server.exchange("c", ..."abcde");
  const tab = await new Tab(server).open("c");

  server.ask("c", "edited", null, { parent: null });
  await tab.catchUp();

  expect(tab.texts).toEqual(["edited", ""]);
  expect(tab.versions).toEqual([2, 1]);
});

test("a version that was erased during an outage is no longer counted", async () => {
  server.exchange("c", "a");
  server.ask("c", "edited", null, { parent: null });
  const tab = await new Tab(server).open("c");

  server.messages.splice(0, 2);
  tab.store.connected();
  await answers();

  expect(tab.versions).toEqual([1, 1]);
});

/** Two first messages. Below the older one, the user last read the older of two versions. */
async function leaveAnOlderBranch(): Promise<Tab> {
  server.exchange("c", "a", "b");
  server.end(server.ask("c", "newer b", null, { parent: "m1" }).reply.id);
  const tab = await new Tab(server).open("c");
  await tab.stepTo("m2");
  server.end(server.ask("c", "newer a", null, { parent: null }).reply.id);
  await tab.catchUp();
  await tab.stepTo("m0");
  expect(tab.texts.join("")).toBe("aAbB");
  await tab.stepTo("m6");
  return tab;
}

test("stepping back leads to the branch last seen there and what it has gained, also after a reload", async () => {
  const { storage } = await leaveAnOlderBranch();
  server.ask("c", "c", null, { parent: "m3" });
  await server.api.changeConversation("c", { current: "m7" });
  const tab = await new Tab(server, storage).open("c");

  await tab.stepTo("m0");

  expect(tab.texts.join("")).toBe("aAbBc");
});

test("if the branch last seen is erased, stepping back leads to the newest", async () => {
  const tab = await leaveAnOlderBranch();
  server.messages.splice(2, 2);

  await tab.stepTo("m0");

  expect(tab.texts.join("")).toBe("aAnewer b");
});

test.each([
  { asker: "1", role: "editor", waits: true, stops: "m1" },
  { asker: "1", role: "editor", waits: false, stops: "m1" },
  { asker: "2", role: "owner", waits: true, stops: "m1" },
  { asker: "2", role: "owner", waits: false, stops: undefined },
  { asker: "2", role: "editor", waits: true, stops: "m3" },
] as const)(
  "with a reply running on another branch, Stop reaches %j",
  async ({ asker, role, waits, stops }) => {
    server.ask("c", "a").reply.author = { id: asker, username: "someone" };
    const { reply } = server.ask("c", "edited", null, { parent: null });
    if (!waits) server.end(reply.id, "canceled");
    Object.assign(server.conversations.get("c") ?? {}, { role });

    const tab = await new Tab(server).open("c");
    expect([tab.store.hiddenReply.value?.id, tab.store.stoppable]).toEqual(["m1", stops]);

    server.end("m1");
    await tab.catchUp();
    expect(tab.store.hiddenReply.value).toBeUndefined();
  },
);

test("an answer that was served before a change does not undo it by arriving later", async () => {
  const { conversations } = (await new Tab(server).open("c")).store;
  const held: { serve(): void; answer(): void }[] = [];
  server.network = (serve) =>
    new Promise((resolve) => {
      let result: ReturnType<typeof serve>;
      held.push({ serve: () => (result = serve()), answer: () => resolve(result) });
    });
  void conversations.change("c", { pinned: true });
  void conversations.change("c", { unread: false });
  const [pinning, reading] = held;

  for (const step of [reading.serve, pinning.serve, pinning.answer, reading.answer]) {
    step();
    await answers();
  }

  expect(conversations.get("c")?.pinned).toBe(true);
});
