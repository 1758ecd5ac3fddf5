import { t } from "../i18n.ts";
import { useApp } from "../ui/context.ts";
import { offerComposer } from "../ui/focus.ts";
import { Logo } from "../ui/logo.tsx";

export function Greeting() {
  return (
    <div class="greeting">
      <Logo />
      <h2>{t("What’s on your mind?")}</h2>
    </div>
  );
}

export function Suggestions() {
  const { store } = useApp();
  const prompts = [
    t("Explain how tides work"),
    t("Draft a thank-you note"),
    t("Write FizzBuzz in Python"),
    t("Plan a quiet weekend"),
  ];
  function send(prompt: string) {
    store.outbox.add(store.tree.value?.id ?? null, prompt);
    offerComposer();
  }
  return (
    <div class="suggestions">
      {prompts.map((prompt) => (
        <button key={prompt} type="button" onClick={() => send(prompt)}>
          {prompt}
        </button>
      ))}
    </div>
  );
}
