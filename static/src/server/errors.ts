import { t } from "../i18n.ts";
import { goToSignIn } from "./session.ts";

export const UNREACHABLE = 0;
const LONGEST_WAIT_MS = 120_000;

/** What stands beside a message or a file that has not reached the server. */
export type Problem = Pick<RequestError, "message" | "temporary">;

export class RequestError extends Error {
  constructor(
    message: string,
    readonly status: number,
    readonly retryAfterMs = 0,
    readonly code = "",
  ) {
    super(message);
  }

  /** Whether the same request may succeed later. After a 401 it can, once the user has signed in again. */
  get temporary(): boolean {
    // A budget can take weeks to reset and a proxy's quota hours. Nobody expects a message to go out then.
    if (this.code === "over_budget" || this.retryAfterMs > LONGEST_WAIT_MS) return false;
    return [UNREACHABLE, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export function unreachable(): RequestError {
  return new RequestError(t("The server cannot be reached."), UNREACHABLE);
}

interface ErrorBody {
  error?: { code: string; message: string };
}

/** The error for an answer that is not a success. One that asks for a sign-in also leads there. */
export function refusal(
  status: number,
  body: ErrorBody | undefined,
  retryAfter: string | null,
): RequestError {
  if (status === 401) goToSignIn();
  // A proxy that refuses a body for its size sends a page of its own.
  const fallback =
    status === 413
      ? t("This is too large for the server.")
      : t("The server answered with error {status}.", { status });
  return new RequestError(
    body?.error?.message ?? fallback,
    status,
    1000 * (Number(retryAfter) || 0),
    body?.error?.code,
  );
}

export function isNotFound(error: unknown): boolean {
  return error instanceof RequestError && error.status === 404;
}
