/** Seeded random streams of every frame type. Few ids are in play, so they collide and go stale. */

const LENGTH = 50;
const IDS = ["a", "b", "c", "", "__proto__", "constructor"];
const WORDS = ["", "word ", "é", "日本", "😀", '"', "\\", "\r\n", "\t", "\u001b", "{[", "]}", ","];
const SCALARS = [null, true, false, 0, 7, -12, 3.25, -0.5, 1e-7, 123456789012];
const KEYS = ["a", "b", "key", "ü", "", "x y"];

export function randomStream(seed) {
  const dice = new Dice(seed);
  const makers = frameMakers(dice);
  return Array.from({ length: LENGTH }, () => JSON.parse(JSON.stringify(dice.pick(makers)())));
}

export function randomJson(seed) {
  return new Dice(seed).jsonText();
}

class Dice {
  constructor(seed) {
    this.state = Math.imul(seed + 1, 0x9e3779b1);
  }

  /** From 0 up to, but without, `limit`: a linear congruential generator's high bits. */
  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  maybe(value) {
    return this.below(3) === 0 ? value : undefined;
  }

  flag() {
    return this.maybe(this.below(3) > 0);
  }

  several(make) {
    return Array.from({ length: this.below(4) }, make);
  }

  text() {
    return this.several(() => this.pick(WORDS)).join("");
  }

  object(depth = 2) {
    return Object.fromEntries(this.several(() => [this.pick(KEYS), this.value(depth)]));
  }

  value(depth = 2) {
    const leaves = [() => this.pick(SCALARS), () => this.text()];
    const branches = [() => this.object(depth - 1), () => this.several(() => this.value(depth - 1))];
    return this.pick(depth > 0 ? [...leaves, ...branches] : leaves)();
  }

  jsonText() {
    return JSON.stringify({ first: this.value(3), ...this.object(3) }, null, this.pick([0, 1]));
  }
}

/** Hands out ids: new ones for starts and, for other frames, nearly always a recent one. */
class Ids {
  recent = [];

  constructor(dice) {
    this.dice = dice;
  }

  start(id = this.dice.pick(IDS)) {
    this.recent = [id, ...this.recent.slice(0, 1)];
    return id;
  }

  known() {
    return this.dice.pick(this.dice.below(20) > 0 ? this.recent : IDS);
  }

  /** Follows `next` only once something has started; until then `first` starts it. */
  after(first, next) {
    return () => (this.recent.length > 0 ? next() : first());
  }
}

function frameMakers(dice) {
  const provided = () => ({ providerMetadata: dice.maybe({ vendor: dice.object(1) }) });
  const tools = toolMakers(dice, provided);
  return [
    ...textMakers("text", dice, provided),
    ...textMakers("reasoning", dice, provided),
    ...tools,
    ...tools,
    ...wholePartMakers(dice, provided),
    ...messageMakers(dice),
  ];
}

function textMakers(kind, dice, provided) {
  const ids = new Ids(dice);
  const source = { type: "source", sourceType: "url", id: "s", url: "https://example.com" };
  const start = () => ({ type: `${kind}-start`, id: ids.start(), ...provided() });
  const delta = () => ({ type: `${kind}-delta`, id: ids.known(), delta: dice.text(), ...provided() });
  const end = () => ({
    type: `${kind}-end`,
    id: ids.known(),
    citations: dice.maybe([{ source }]),
    ...provided(),
  });
  return [start, ...[delta, delta, delta, delta, end].map((next) => ids.after(start, next))];
}

function toolMakers(dice, provided) {
  const calls = new Ids(dice);
  const approvals = new Ids(dice);
  const unsent = new Map();
  let approvalCount = 0;
  const common = (toolCallId) => ({
    toolCallId,
    dynamic: dice.flag(),
    providerExecuted: dice.flag(),
    toolMetadata: dice.maybe(dice.object(1)),
    ...provided(),
  });
  const named = (id) => ({
    ...common(id),
    toolName: dice.pick(["search", "clock"]),
    title: dice.maybe(dice.text()),
  });
  const start = () => {
    const id = calls.start();
    unsent.set(id, [...dice.jsonText()]);
    return { type: "tool-input-start", ...named(id), inputEncoding: dice.maybe(dice.pick(["json", "text"])) };
  };
  const delta = (toolCallId) => {
    const inputTextDelta = (unsent.get(toolCallId) ?? []).splice(0, dice.below(30)).join("");
    return { type: "tool-input-delta", toolCallId, inputTextDelta };
  };
  const request = (toolCallId) => ({
    type: "tool-approval-request",
    toolCallId,
    approvalId: approvals.start(`approval-${approvalCount++}`),
    approvalDescriptor: dice.maybe(dice.value()),
    inputSchemaInput: dice.maybe(dice.value()),
    reason: dice.maybe(dice.text()),
    isAutomatic: dice.flag(),
    signature: dice.maybe(dice.text()),
  });
  const response = () => ({
    type: "tool-approval-response",
    approvalId: approvals.known(),
    approved: dice.below(2) === 0,
    reason: dice.maybe(dice.text()),
    providerExecuted: dice.flag(),
    ...provided(),
  });
  const followUps = [
    delta,
    delta,
    delta,
    request,
    (id) => ({ type: "tool-input-available", ...named(id), input: dice.value() }),
    (id) => ({ type: "tool-input-error", ...named(id), input: dice.value(), errorText: dice.text() }),
    (id) => ({
      type: "tool-output-available",
      ...common(id),
      output: dice.value(),
      preliminary: dice.flag(),
    }),
    (id) => ({ type: "tool-output-error", ...common(id), errorText: dice.text() }),
    (toolCallId) => ({ type: "tool-output-denied", toolCallId }),
  ].map((make) => calls.after(start, () => make(calls.known())));
  return [start, ...followUps, approvals.after(start, response)];
}

function wholePartMakers(dice, provided) {
  const url = "https://example.com/a";
  const mediaType = "image/png";
  const data = () => ({
    type: dice.pick(["data-progress", "data-note"]),
    id: dice.pick(["a", "a", "", undefined]),
    data: dice.value(),
    transient: dice.flag(),
  });
  return [
    () => ({ type: dice.pick(["file", "reasoning-file"]), url, mediaType, ...provided() }),
    () => ({ type: "source-url", sourceId: "s", url, title: dice.maybe(dice.text()), ...provided() }),
    () => ({
      type: "source-document",
      sourceId: "s",
      mediaType,
      title: "T",
      filename: dice.maybe("a"),
      ...provided(),
    }),
    () => ({ type: "custom", kind: "vendor.kind", ...provided() }),
    () => ({ type: "steering-message", id: dice.pick(IDS), parts: [{ type: "text", text: dice.text() }] }),
    data,
    data,
    data,
  ];
}

function messageMakers(dice) {
  const metadata = () => ({ messageMetadata: dice.maybe(dice.object()) });
  const rare = [
    () => ({ type: "start", messageId: dice.maybe(dice.pick(["m1", "m2"])), ...metadata() }),
    () => ({ type: "finish", finishReason: dice.maybe("stop"), ...metadata() }),
    () => ({ type: "finish-step" }),
    () => ({ type: "reset-step" }),
    () => ({ type: "abort", reason: dice.maybe(dice.text()) }),
    () => ({ type: "error", errorText: dice.text() }),
    () => ({ type: "from-the-future", id: "a" }),
  ];
  const anyRare = () => dice.pick(rare)();
  const step = () => ({ type: "start-step" });
  const merge = () => ({ type: "message-metadata", messageMetadata: dice.object() });
  return [anyRare, anyRare, anyRare, step, step, merge, merge];
}
