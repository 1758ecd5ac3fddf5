import fc from "fast-check";
import { beforeEach, expect, test, vi } from "vitest";
import type { SubAgent } from "../../static/src/store/sub-agents.ts";
import { spellOut } from "../../static/src/tools/spell-out.ts";
import { type FakeServer, reliable, startServer, unreachable } from "./fake-server.ts";
import { answers, Tab, textOf } from "./tab.ts";

let server: FakeServer;
let reply: string;
let tab: Tab;

beforeEach(async () => {
  server = startServer();
  reply = server.ask("c", "Pay").reply.id;
  server.say(reply, "Well");
  tab = await new Tab(server).open("c");
});

async function opened(isAwaited = true): Promise<SubAgent> {
  const subAgent = tab.store.subAgents.open("child", "c");
  subAgent.load({ isAwaited });
  await tab.catchUp();
  return subAgent;
}

function shown({ reply: { value } }: SubAgent): string {
  return typeof value === "string" ? value : textOf(value.value);
}

function commandsForChild(): string[] {
  return server.commands.filter(({ stream }) => stream === "child").map(({ type }) => type);
}

test("a reply waits from its first request to its last answer, also if the socket brings no answer", async () => {
  for (const id of ["a", "b"]) server.requestApproval(reply, id);
  await tab.catchUp();
  const statuses = [tab.messages[1]?.status];

  server.hangUp();
  for (const id of ["a", "b"]) {
    await tab.store.answer(reply, { id, approved: true });
    statuses.push(tab.messages[1]?.status);
  }

  expect(statuses).toEqual(["waiting", "waiting", "streaming"]);
});

test("a fetch from before the answer does not make the reply wait again", async () => {
  server.requestApproval(reply, "a");
  const stale = structuredClone(server.message(reply));
  await server.api.answer(reply, { id: "a", approved: true });
  await tab.catchUp();

  tab.store.tree.value?.add(stale);

  expect(tab.messages[1]?.status).toBe("streaming");
});

test("a sub-agent that is not there yet is awaited, and followed only while it is open", async () => {
  const subAgent = await opened();
  expect(shown(subAgent)).toBe("loading");

  server.startSubAgent(reply, "child");
  await vi.advanceTimersByTimeAsync(250);
  server.say("child", "Found");
  await tab.catchUp();
  expect(shown(subAgent)).toBe("Found");

  tab.store.subAgents.close("child");
  tab.store.connected();
  await tab.catchUp();
  expect(commandsForChild()).toEqual(["join", "leave"]);
});

test("a sub-agent that never started is not asked for again, but one out of reach is", async () => {
  server.network = unreachable;
  const subAgent = await opened(false);
  expect(shown(subAgent)).toBe("loading");

  server.network = reliable;
  await vi.advanceTimersByTimeAsync(250);

  expect([shown(subAgent), vi.getTimerCount()]).toEqual(["missing", 0]);
});

test("a sub-agent that is closed before its fetch returns is never joined", async () => {
  server.startSubAgent(reply, "child");
  tab.store.subAgents.open("child", "c").load({ isAwaited: true });
  tab.store.subAgents.close("child");
  await answers();

  expect(commandsForChild()).toEqual([]);
});

test("a sub-agent shows progress without a socket, and goes with its conversation", async () => {
  server.startSubAgent(reply, "child");
  const subAgent = await opened();
  server.hangUp();
  server.say("child", "Found");
  tab.store.disconnected();
  await answers();
  expect(shown(subAgent)).toBe("Found");

  await tab.store.deleteConversation("c");

  expect([shown(subAgent), commandsForChild().at(-1)]).toEqual(["missing", "leave"]);
});

test("unseen characters are spelled out, and differ from text that only looks like an escape", () => {
  expect(spellOut("é\u202e\u00a0\u{e0041}\u3164 \\u202e\n\\n")).toBe(
    `${String.raw`"é\u202e\u00a0\udb40\udc41\u3164 \\u202e\n`}\n${String.raw`\\n"`}`,
  );
});

test("what is spelled out reads back as the same value", () => {
  const readsBack = fc.property(fc.jsonValue({ stringUnit: "binary" }), (value) => {
    expect(JSON.stringify(JSON.parse(spellOut([value]).replaceAll("\n", "")))).toBe(JSON.stringify([value]));
  });
  fc.assert(readsBack, { seed: 1 });
});
