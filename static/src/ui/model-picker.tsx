import { Box, Check, ChevronDown } from "lucide-preact";
import { t } from "../i18n.ts";
import { useApp } from "./context.ts";
import { MenuItem, MenuPopup } from "./menu.tsx";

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
        {models.offered.map(({ id, label }) => (
          <MenuItem
            key={id}
            icon={id === next.id ? Check : Box}
            label={label}
            current={id === next.id}
            run={() => models.pick(tree.value?.id ?? null, id)}
          />
        ))}
      </MenuPopup>
    </div>
  );
}
