const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 10_000;

/** Runs an action again after a delay that doubles each time, with jitter so that tabs spread out. */
export class Retry {
  private attempts = 0;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly action: () => void) {}

  /** Does nothing if a run is already due. */
  schedule(atLeastMs = 0): void {
    if (this.timer !== undefined) return;
    const ceiling = Math.min(FIRST_DELAY_MS * 2 ** this.attempts++, LONGEST_DELAY_MS);
    const delay = Math.max(atLeastMs, ceiling * (0.5 + Math.random() / 2));
    this.timer = setTimeout(() => this.hurry(), delay);
  }

  /** Makes the run that is due, if any, now. */
  hurry(): void {
    if (this.timer === undefined) return;
    this.cancel();
    this.action();
  }

  /** After a success: the next delay is short again. */
  reset(): void {
    this.attempts = 0;
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }
}
