import { signal } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../i18n.ts";

interface Props {
  heading: string;
  /** Without one, the dialog can only be closed. If it fails, the dialog stays and says why. */
  action?: { label: string; run(): Promise<unknown>; danger?: boolean };
  wide?: boolean;
  children: ComponentChildren;
}

const current = signal<VNode | null>(null);

/** A dialog belongs to the page, so it stays when the row that opened it moves. */
export function openDialog(dialog: VNode): void {
  current.value = dialog;
}

export function OpenDialog() {
  return current.value;
}

export function Dialog({ heading, action, wide, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const headingId = useId();
  const [problem, setProblem] = useState("");
  const close = () => dialog.current?.close();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function submit(event: Event) {
    event.preventDefault();
    action?.run().then(close, (error: Error) => setProblem(error.message));
  }
  const Body = action ? "form" : "div"; // which may hold forms of its own
  return (
    <dialog ref={dialog} class={`dialog ${wide ? "wide" : ""}`} aria-labelledby={headingId} onClose={forget}>
      <Body class="dialog-body" onSubmit={submit}>
        <h2 id={headingId}>{heading}</h2>
        {children}
        {problem && <p role="alert">{problem}</p>}
        <div class="dialog-buttons">
          <button type="button" class="button" onClick={close}>
            {action ? t("Cancel") : t("Close")}
          </button>
          {action && (
            <button type="submit" class={`button ${action.danger ? "danger" : "primary"}`}>
              {action.label}
            </button>
          )}
        </div>
      </Body>
    </dialog>
  );
}

function forget(): void {
  current.value = null;
}
