import { t } from "../i18n.ts";
import { CodeBlock } from "../markdown/code-block.tsx";
import { useApp } from "../ui/context.ts";
import { Dialog, openDialog } from "../ui/dialog.tsx";

const OWN_SERVER = "STEADYCHAT_MODEL=openai:llama3.2\nOPENAI_BASE_URL=http://localhost:11434/v1";
const HOSTED = "STEADYCHAT_MODEL=openai:gpt-4.1\nOPENAI_API_KEY=your-key";

export function ModelNote() {
  return (
    <p class="fine-print">
      {t("This small built-in model is often wrong.")}{" "}
      <button type="button" class="text-button" onClick={() => openDialog(<Instructions />)}>
        {t("Connect a better one")}
      </button>
    </p>
  );
}

function Instructions() {
  const { user } = useApp().boot;
  return (
    <Dialog heading={t("Connect a better model")}>
      <p>
        {user.is_staff
          ? t("Put two settings in the server’s environment or its .env file, then restart it.")
          : t("Ask whoever runs this server to put two settings in its environment, and to restart it.")}
      </p>
      <CodeBlock code={OWN_SERVER} caption={t("Ollama, llama.cpp or vLLM")} />
      <CodeBlock code={HOSTED} caption={t("OpenAI")} />
      {user.is_staff && (
        <p>
          <a href="/admin/assistant/">{t("Or add a provider in the administration, with no restart.")}</a>
        </p>
      )}
    </Dialog>
  );
}
