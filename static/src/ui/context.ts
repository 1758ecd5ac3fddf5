import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Catalogue } from "../i18n.ts";
import type { Limits, Model, Person } from "../server/types.ts";
import type { Store } from "../store/store.ts";

/** What the server wrote into the page. */
export interface Boot {
  user: Person & { is_staff: boolean };
  models: Model[];
  site_name: string;
  catalogue: Catalogue;
  limits: Limits;
}

interface App {
  boot: Boot;
  store: Store;
  reconnect(): void;
}

export const AppContext = createContext({} as App);

export function useApp(): App {
  return useContext(AppContext);
}
