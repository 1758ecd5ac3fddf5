import { Search } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { t } from "../i18n.ts";
import { useApp } from "../ui/context.ts";
import { SEARCH } from "../ui/focus.ts";

const PAUSE_MS = 200;
const LONGEST_QUERY = 1000;

/** Searches once the typing pauses. */
export function SearchBox() {
  const { store } = useApp();
  const filter = store.conversations.filter.value;
  const [text, setText] = useState("");
  const query = text.trim();

  useEffect(() => {
    if (query === filter.query) return;
    const timer = setTimeout(() => store.list({ ...filter, query }), query ? PAUSE_MS : 0);
    return () => clearTimeout(timer);
  }, [store, filter, query]);

  return (
    <search class="search">
      <Search />
      <input
        id={SEARCH}
        type="search"
        dir={text ? "auto" : undefined}
        autocomplete="off"
        aria-label={t("Search conversations")}
        placeholder={t("Search")}
        maxLength={LONGEST_QUERY}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
    </search>
  );
}
