import { ChevronDown, Settings2 } from "lucide-preact";
import { t } from "../i18n.ts";
import { useApp } from "./context.ts";
import { MenuPopup } from "./menu.tsx";
import { ModelChoices } from "./model-choices.tsx";

const PICKER = "model-picker";

export function ModelPicker() {
  const { models, model, tree } = useApp().store;
  const next = model.value;
  if (models.offered.length === 1) return <span class="truncated">{next.label}</span>;
  return (
    <div class="model-picker">
      <button
        type="button"
        id={PICKER}
        class="toggle"
        aria-label={t("Model: {name}", { name: next.label })}
        popovertarget={`${PICKER}-menu`}
      >
        <span class="truncated">{next.label}</span>
        <ChevronDown />
      </button>
      <MenuPopup id={PICKER} edge="start">
        <ModelChoices current={next.id} choose={(id) => models.pick(tree.value?.id ?? null, id)} />
        <a class="row" href="/settings/assistants/">
          <Settings2 />
          {t("Manage assistants")}
        </a>
      </MenuPopup>
    </div>
  );
}
