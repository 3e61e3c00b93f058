import { cancelled } from "../errors";
import { singleton } from "../singleton";
import { addEffort, effortOf, HEAVY_MS } from "./effort";

interface Ticket {
  signal: AbortSignal | undefined;
  /** Of the gate's room. */
  size?: number;
  /** Whatever its effort so far. */
  isHeavy?: boolean;
}

interface Waiter extends Ticket {
  size: number;
  enter(): void;
}

/** Shares something scarce: connections, a process, or bytes of memory. Work must not enter a gate from inside it. */
export class Gate {
  private waiting: Waiter[] = [];
  private readonly taken = { all: 0, heavy: 0 };

  constructor(
    private readonly room: number,
    private readonly roomForHeavy = room,
  ) {}

  private admit(): void {
    const { taken } = this;
    this.waiting.sort((a, b) => effortOf(a.signal) - effortOf(b.signal));
    this.waiting = this.waiting.filter(({ size, isHeavy, enter }) => {
      if (taken.all + size > this.room || (isHeavy && taken.heavy + size > this.roomForHeavy)) return true;
      taken.all += size;
      taken.heavy += isHeavy ? size : 0;
      enter();
      return false;
    });
  }

  /** Runs `work` in its turn. A request whose client leaves gives up its place. */
  async run<T>({ signal, ...ticket }: Ticket, work: () => Promise<T>): Promise<T> {
    const [size, isHeavy] = [
      Math.min(ticket.size ?? 1, this.roomForHeavy),
      !!ticket.isHeavy || effortOf(signal) >= HEAVY_MS,
    ];
    await new Promise<void>((resolve, reject) => {
      if (signal?.aborted) return reject(cancelled());
      const leave = () => {
        this.waiting = this.waiting.filter((other) => other !== waiter);
        reject(cancelled());
      };
      const enter = () => resolve(signal?.removeEventListener("abort", leave));
      const waiter = { signal, size, isHeavy, enter };
      signal?.addEventListener("abort", leave);
      this.waiting.push(waiter);
      this.admit();
    });
    const entered = performance.now();
    try {
      return await work();
    } finally {
      addEffort(signal, performance.now() - entered);
      this.taken.all -= size;
      this.taken.heavy -= isHeavy ? size : 0;
      this.admit();
    }
  }
}

/** For what the server's own process holds of values while it works on them. Its room is in bytes. */
export const memory = singleton("memory", () => new Gate(128 * 2 ** 20));
