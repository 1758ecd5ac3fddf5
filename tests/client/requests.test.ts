import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { api } from "../../static/src/server/api.ts";
import { forgetClosedAccounts, prefixOf } from "../../static/src/store/closed-accounts.ts";
import { memoryStorage } from "./tab.ts";

const fetch = vi.fn();

beforeEach(() => {
  fetch.mockReset().mockImplementation(async () => Response.json({}));
  vi.stubGlobal("fetch", fetch);
  vi.stubGlobal("location", new URL("http://localhost/"));
  vi.stubGlobal("document", { cookie: "" });
});
afterEach(() => void vi.unstubAllGlobals());

test("an action that is repeated before its answer is sent once, and afterwards anew", async () => {
  await Promise.all([api.regenerate("r"), api.regenerate("r")]);
  expect(fetch).toHaveBeenCalledTimes(1);

  await Promise.all([api.regenerate("r"), api.regenerate("r", "big"), api.regenerate("other")]);
  expect(fetch).toHaveBeenCalledTimes(4);
});

const [gone, here] = [crypto.randomUUID(), crypto.randomUUID()];

test.each([
  ["names it", async () => Response.json({ closed: [gone] }), [here]],
  ["fails", async () => new Response("Bad gateway", { status: 502 }), [gone, here]],
  ["cannot be reached", () => Promise.reject(new TypeError("Failed to fetch")), [gone, here]],
])("an account's drafts go only if it is known to be closed: the server %s", async (_, answer, left) => {
  const storage = memoryStorage();
  const keyOf = (user: string) => `${prefixOf(user)}message:new`;
  for (const user of [gone, here]) storage.setItem(keyOf(user), '{"text": "half a"}');
  fetch.mockImplementation(answer);

  await forgetClosedAccounts(() => storage);

  expect(Object.keys(storage)).toEqual(left.map(keyOf));
});
