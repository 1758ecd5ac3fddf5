export const UNREACHABLE = 0;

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
    // A budget can take weeks to reset, and nobody expects a message to go out then.
    if (this.code === "over_budget") return false;
    return [UNREACHABLE, 401, 408, 429].includes(this.status) || this.status >= 500;
  }
}

export function isNotFound(error: unknown): boolean {
  return error instanceof RequestError && error.status === 404;
}
