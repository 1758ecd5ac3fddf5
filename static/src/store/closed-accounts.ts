import { Shelf } from "./shelf.ts";

const PREFIX = "steadychat:";
const MOST_AT_ONCE = 50; // the server's limit
const USER = /^[\da-f-]{36}(?=:)/;

/** What the keys of all that one user keeps in this browser begin with. */
export function prefixOf(user: string): string {
  return `${PREFIX}${user}:`;
}

/** Deletes what this browser keeps for accounts that are erased or deactivated. Everyone else's stays. */
export async function forgetClosedAccounts(storage: () => Storage): Promise<void> {
  const keys = [...new Shelf(PREFIX, storage).read().keys()];
  const users = [...new Set(keys.flatMap((key) => key.match(USER) ?? []))];
  while (users.length > 0) {
    const closed = await askWhichAreClosed(users.splice(0, MOST_AT_ONCE));
    for (const user of closed) new Shelf(prefixOf(user), storage).clear();
  }
}

async function askWhichAreClosed(users: string[]): Promise<string[]> {
  try {
    const response = await fetch(`/accounts/closed/?${new URLSearchParams(users.map((id) => ["id", id]))}`);
    return (await response.json()).closed ?? [];
  } catch {
    return []; // the next page asks again
  }
}
