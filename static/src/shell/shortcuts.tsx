import { Fragment } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { t } from "../i18n.ts";
import type { Store } from "../store/store.ts";
import { useApp } from "../ui/context.ts";
import { Dialog, openDialog } from "../ui/dialog.tsx";
import { focusComposer, focusSearch } from "../ui/focus.ts";
import { navigate } from "../ui/router.ts";
import { attempt } from "../ui/trouble.tsx";

interface Shortcut {
  label: string;
  /** Modifiers, then a `KeyboardEvent.key`. `Mod` is ⌘ on Apple's devices, and Ctrl on others. */
  keys: string[];
  /** Missing for keys that the composer handles. */
  run?(): void;
}

const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
const KEY_CAPS: Record<string, string> = {
  Mod: IS_APPLE ? "⌘" : "Ctrl",
  Alt: IS_APPLE ? "⌥" : "Alt",
  ArrowUp: "↑",
  ArrowDown: "↓",
  Escape: "Esc",
};

function shortcutsOf(store: Store): Shortcut[] {
  return [
    { label: t("Send"), keys: ["Enter"] },
    { label: t("New line"), keys: ["Shift", "Enter"] },
    { label: t("Stop the reply"), keys: ["Mod", "."], run: () => stop(store) },
    { label: t("Go to the message box"), keys: ["Shift", "Escape"], run: focusComposer },
    { label: t("New chat"), keys: ["Mod", "Shift", "O"], run: () => navigate(store, null) },
    { label: t("Search conversations"), keys: ["Mod", "K"], run: focusSearch },
    { label: t("Previous conversation"), keys: ["Alt", "ArrowUp"], run: () => step(store, -1) },
    { label: t("Next conversation"), keys: ["Alt", "ArrowDown"], run: () => step(store, 1) },
    { label: t("Keyboard shortcuts"), keys: ["Mod", "/"], run: showShortcuts },
  ];
}

export function useShortcuts(): void {
  const { store } = useApp();
  useLayoutEffect(() => {
    const shortcuts = shortcutsOf(store);
    function onKeyDown(event: KeyboardEvent) {
      const run = shortcuts.find(({ keys }) => isPressed(keys, event))?.run;
      if (!run || event.isComposing || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      run();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [store]);
}

export function showShortcuts(): void {
  openDialog(<ShortcutsDialog />);
}

function ShortcutsDialog() {
  return (
    <Dialog heading={t("Keyboard shortcuts")}>
      <dl class="shortcuts">
        {shortcutsOf(useApp().store).map(({ label, keys }) => (
          <Fragment key={label}>
            <dt>{label}</dt>
            <dd>
              {keys.map((key) => (
                <kbd key={key}>{KEY_CAPS[key] ?? key}</kbd>
              ))}
            </dd>
          </Fragment>
        ))}
      </dl>
    </Dialog>
  );
}

function isPressed(keys: string[], event: KeyboardEvent): boolean {
  // Many layouts need Shift to type a punctuation mark at all.
  const shiftFits = /^\W$/.test(event.key) || event.shiftKey === keys.includes("Shift");
  return (
    shiftFits &&
    event.altKey === keys.includes("Alt") &&
    (IS_APPLE ? event.metaKey : event.ctrlKey) === keys.includes("Mod") &&
    event.key.toLowerCase() === keys.at(-1)?.toLowerCase()
  );
}

function stop(store: Store): void {
  if (store.stoppable) void attempt(store.stop(store.stoppable));
}

function step(store: Store, by: number): void {
  const listed = store.conversations.listed.value;
  const next = listed[listed.findIndex(({ id }) => id === store.tree.value?.id) + by];
  if (next) navigate(store, next.id);
}
