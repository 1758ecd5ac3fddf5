import { Retry } from "./retry.ts";
import type { Command, Delivery, ServerEvent } from "./types.ts";

const SIGN_IN_ENDED = 4401;
const QUIET_MS = 20_000;
const ANSWER_MS = 8_000;

export interface SocketListener {
  connected(): void;
  disconnected(): void;
  hear(message: Delivery | ServerEvent): void;
}

/** The tab's one WebSocket. It reconnects until the sign-in ends. */
export class Socket {
  private current?: WebSocket;
  private watchdog?: ReturnType<typeof setTimeout>;
  private readonly reconnect = new Retry(() => this.connect());

  constructor(
    private readonly url: string,
    private readonly listener: SocketListener,
    private readonly signInEnded: () => void,
  ) {}

  connect(): void {
    const socket = new WebSocket(this.url);
    socket.onopen = () => {
      this.ping();
      this.listener.connected();
    };
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      clearTimeout(this.watchdog);
      if (code === SIGN_IN_ENDED) this.signInEnded();
      else this.drop();
    };
    this.current = socket;
    this.watch(ANSWER_MS, () => this.drop());
  }

  /** Nothing is queued while the socket is down: whoever joined joins again on `connected`. */
  send(command: Command | { type: "ping" }): void {
    if (this.isOpen) this.current?.send(JSON.stringify(command));
  }

  /** For when the network returns or the device wakes, and a socket that looks open may be dead. */
  check(): void {
    if (this.isOpen) this.ping();
    else this.reconnect.hurry();
  }

  /** Gives the connection up, and starts on another. */
  drop(): void {
    clearTimeout(this.watchdog);
    if (this.current) {
      // Closing a dead connection can take minutes, so its last events are not waited for.
      this.current.onopen = this.current.onmessage = this.current.onclose = null;
      this.current.close();
    }
    this.current = undefined;
    this.reconnect.schedule();
    this.listener.disconnected();
  }

  private get isOpen(): boolean {
    return this.current?.readyState === WebSocket.OPEN;
  }

  private receive(message: Delivery | ServerEvent | { type: "pong" }): void {
    this.watch(QUIET_MS, () => this.ping());
    // Opening proves nothing: a server that has too many sockets accepts one, says so and closes it.
    if (message.type === "pong") this.reconnect.reset();
    else this.listener.hear(message);
  }

  private ping(): void {
    this.send({ type: "ping" });
    this.watch(ANSWER_MS, () => this.drop());
  }

  private watch(ms: number, onSilence: () => void): void {
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(onSilence, ms);
  }
}
