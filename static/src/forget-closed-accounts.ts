// Every page runs this, so that it also reaches a browser that was shut while the account was closed.
import { forgetClosedAccounts } from "./store/closed-accounts.ts";

void forgetClosedAccounts(() => localStorage);
