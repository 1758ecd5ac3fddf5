import { Bot, Box, Check } from "lucide-preact";
import { t } from "../i18n.ts";
import type { Model } from "../server/types.ts";
import { useApp } from "./context.ts";
import { MenuItem } from "./menu.tsx";

/** The rows of a menu: the models on offer, then the saved assistants. */
export function ModelChoices({ current, choose }: { current?: string; choose(id: string): void }) {
  const { offered } = useApp().store.models;
  const assistants = offered.filter(({ assistant }) => assistant);

  function row({ id, label, assistant }: Model) {
    const icon = id === current ? Check : assistant ? Bot : Box;
    return <MenuItem key={id} icon={icon} label={label} current={id === current} run={() => choose(id)} />;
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
