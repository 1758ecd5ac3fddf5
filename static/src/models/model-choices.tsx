import { Bot, Box, Check } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Model } from "../server/types.ts";
import { useApp } from "../ui/context.ts";
import { MenuItem } from "../ui/menu.tsx";

/** The rows of a menu: the models on offer, then the saved assistants. */
export function ModelChoices({ current, choose }: { current?: string; choose(key: string): void }) {
  const { models } = useApp().store;
  const offered = models.offered.value;
  const assistants = offered.filter(({ assistant }) => assistant);

  function row(model: Model) {
    const { key, assistant } = model;
    const icon = key === current ? Check : assistant ? Bot : Box;
    const label = models.nameOf(model);
    return <MenuItem key={key} icon={icon} label={label} current={key === current} run={() => choose(key)} />;
  }
  return (
    <>
      {offered.filter(({ assistant }) => !assistant).map(row)}
      {assistants.length > 0 && (
        <fieldset>
          <legend>{t("Assistants")}</legend>
          {assistants.map(row)}
        </fieldset>
      )}
    </>
  );
}
