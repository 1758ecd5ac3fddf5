import { beforeEach, expect, test, vi } from "vitest";
import { Socket } from "../../static/src/server/socket.ts";

class FakeWebSocket {
  static readonly OPEN = 1;
  static all: FakeWebSocket[] = [];
  readonly createdAt = Date.now();
  readyState = 0;
  onopen?: () => void;
  onmessage?: (event: { data: string }) => void;
  onclose?: (event: { code: number }) => void;
  send = vi.fn();
  close = vi.fn();

  constructor() {
    FakeWebSocket.all.push(this);
  }

  accept(): void {
    this.readyState = FakeWebSocket.OPEN;
    this.onopen?.();
  }
}

const latest = () => FakeWebSocket.all.at(-1) as FakeWebSocket;
const signInEnded = vi.fn();
let socket: Socket;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", FakeWebSocket);
  vi.spyOn(Math, "random").mockReturnValue(1);
  FakeWebSocket.all = [];
  socket = new Socket("ws://chat.test/ws/", { connected() {}, disconnected() {}, hear() {} }, signInEnded);
  socket.connect();
  return () => vi.useRealTimers();
});

function delayAfterClose(): number {
  const closed = latest();
  closed.onclose?.({ code: 1006 });
  vi.advanceTimersToNextTimer();
  return latest().createdAt - closed.createdAt;
}

test("the delay between attempts doubles up to a limit, and is short again once a ping is answered", () => {
  expect(Array.from({ length: 8 }, delayAfterClose)).toEqual([
    250, 500, 1000, 2000, 4000, 8000, 10_000, 10_000,
  ]);

  latest().accept();
  latest().onmessage?.({ data: '{"type": "pong"}' });

  expect(delayAfterClose()).toBe(250);
});

test("a socket that does not answer a ping is replaced", () => {
  const silent = latest();
  silent.accept();

  vi.advanceTimersByTime(10_000);

  expect(silent.send).toHaveBeenCalledWith('{"type":"ping"}');
  expect(latest()).not.toBe(silent);
});

test("when the network returns, the next attempt is made at once", () => {
  latest().onclose?.({ code: 1006 });
  socket.check();
  expect(FakeWebSocket.all).toHaveLength(2);
});

test("when the sign-in ends, the page is told and the socket stays closed", () => {
  latest().accept();
  latest().onclose?.({ code: 4401 });
  vi.advanceTimersByTime(60_000);

  expect(signInEnded).toHaveBeenCalledOnce();
  expect(FakeWebSocket.all).toHaveLength(1);
});
