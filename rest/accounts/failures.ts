import { LRUCache } from "lru-cache";
import { AppError } from "@/lib/errors";

const WINDOW_MS = 5 * 60_000;
/** The limit on a name alone is high, so that one stranger cannot lock its owner out. */
const LIMITS = { pair: 5, address: 20, name: 50 };

/** Counts failed sign-ins, in this process. */
export class Failures {
  private readonly counts = new LRUCache<string, { count: number }>({ max: 100_000, ttl: WINDOW_MS });

  /** Counts the attempt at once, so that parallel ones cannot pass the limit. Returns the way to take it back. */
  begin(address: string, username?: string): () => void {
    const name = username?.toLowerCase().slice(0, 256);
    const limits: [string, number][] = [[`address ${address}`, LIMITS.address]];
    if (name) limits.push([`pair ${address} ${name}`, LIMITS.pair], [`name ${name}`, LIMITS.name]);

    const [full] = limits.find(([key, limit]) => (this.counts.get(key)?.count ?? 0) >= limit) ?? [];
    if (full) {
      const minutes = Math.max(1, Math.round(this.counts.getRemainingTTL(full) / 60_000));
      throw new AppError("too_many_sign_ins", `Too many failed sign-ins. Try again in ${minutes} min.`, 429);
    }
    const counters = limits.map(([key]) => {
      const counter = this.counts.get(key) ?? { count: 0 };
      if (counter.count++ === 0) this.counts.set(key, counter);
      return counter;
    });
    return () => {
      for (const counter of counters) counter.count--;
    };
  }
}
