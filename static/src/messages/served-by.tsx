import { t } from "../i18n.ts";
import type { Metadata, Usage } from "../server/types.ts";

export function ServedBy({ model, usage }: Metadata) {
  const usedAny = usage && usage.inputTokens + usage.outputTokens > 0;
  const facts = [model, usedAny && describe(usage)].filter(Boolean);
  return <span class="served-by">{facts.join(" · ")}</span>;
}

function describe({ inputTokens: input, outputTokens: output, estimated }: Usage): string {
  return estimated
    ? t("{input} tokens in, {output} out (estimated)", { input, output })
    : t("{input} tokens in, {output} out", { input, output });
}
