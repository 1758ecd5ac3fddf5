import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../i18n.ts";

interface Props {
  heading: string;
  /** Without one, the dialog only informs. */
  action?: { label: string; run(): void; danger?: boolean };
  onClose(): void;
  children: ComponentChildren;
}

/** Modal for as long as it is rendered. */
export function Dialog({ heading, action, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const headingId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="dialog" aria-labelledby={headingId} onClose={onClose}>
      <form method="dialog" onSubmit={action?.run}>
        <h2 id={headingId}>{heading}</h2>
        {children}
        <div class="dialog-buttons">
          <button type="button" class="button" onClick={() => dialog.current?.close()}>
            {action ? t("Cancel") : t("Close")}
          </button>
          {action && (
            <button type="submit" class={`button ${action.danger ? "danger" : "primary"}`}>
              {action.label}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}
