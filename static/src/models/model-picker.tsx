import { ChevronDown, Settings2 } from "lucide-preact";
import { t } from "../i18n.ts";
import { useApp } from "../ui/context.ts";
import { MenuPopup } from "../ui/menu.tsx";
import { ModelChoices } from "./model-choices.tsx";

const PICKER = "model-picker";

export function ModelPicker() {
  const { models, model, tree } = useApp().store;
  const next = model.value;
  const conversation = tree.value?.id ?? null;
  const count = models.offered.value.length;
  if (count === 0 || (!next && !models.isWithdrawnIn(conversation))) return <span class="truncated" />;
  if (next && count === 1) return <span class="truncated">{next.label}</span>;
  const name = next ? models.nameOf(next) : t("Choose a model");
  return (
    <div class="model-picker">
      <button
        type="button"
        id={PICKER}
        class={next ? "toggle" : "toggle missing"}
        aria-label={next && t("Model: {name}", { name })}
        popovertarget={`${PICKER}-menu`}
      >
        <span class="truncated">{name}</span>
        <ChevronDown />
      </button>
      <MenuPopup id={PICKER} edge="start">
        <ModelChoices current={next?.key} choose={(key) => models.pick(conversation, key)} />
        <a class="row" href="/settings/assistants/">
          <Settings2 />
          {t("Manage assistants")}
        </a>
      </MenuPopup>
    </div>
  );
}
