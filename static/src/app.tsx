import { render } from "preact";
import { setCatalogue } from "./i18n.ts";
import { api } from "./server/api.ts";
import { goToSignIn } from "./server/session.ts";
import { Socket } from "./server/socket.ts";
import { Shell } from "./shell/shell.tsx";
import { Store } from "./store/store.ts";
import { AppContext, type Boot } from "./ui/context.ts";
import { guardAgainstDoubleClicks } from "./ui/double-click.ts";
import { startRouter } from "./ui/router.ts";

const boot: Boot = JSON.parse(document.getElementById("boot")?.textContent ?? "");
setCatalogue(boot.catalogue);

const store: Store = new Store({
  api,
  send: (command) => socket.send(command),
  storage: () => localStorage,
  user: boot.user.id,
  models: boot.models,
  limits: boot.limits,
});
const socket = new Socket(`${location.origin.replace(/^http/, "ws")}/ws/`, store, goToSignIn);

function reconnect(): void {
  socket.check();
  store.outbox.flush();
}

addEventListener("online", reconnect);
addEventListener("offline", () => socket.drop());
document.addEventListener("visibilitychange", () => document.hidden || reconnect());
addEventListener("storage", () => store.outbox.catchUp());

guardAgainstDoubleClicks();
startRouter(store);
socket.connect();
render(
  <AppContext value={{ boot, store, reconnect }}>
    <Shell />
  </AppContext>,
  document.getElementById("app") as HTMLElement,
);
