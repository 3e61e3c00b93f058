import { setImmediate } from "node:timers/promises";
import { cancelled } from "../errors";
import { singleton } from "../singleton";
import { Gate } from "./gate";

/** A small request takes a dozen rounds of the event loop, and may wait this long in each. */
const SLICE_MS = 1;

/** Lets one paused loop go on in each round of the event loop, however many there are. */
const thread = singleton("thread", () => ({ gate: new Gate(1), sliceEnds: 0 }));

/** For each step of a long loop. Now and then it lets other requests run, and it throws once the client has left. */
export function pause(signal?: AbortSignal): Promise<void> | undefined {
  if (signal?.aborted) throw cancelled();
  if (performance.now() < thread.sliceEnds) return undefined;
  return thread.gate.run({ signal }, async () => {
    await setImmediate();
    thread.sliceEnds = performance.now() + SLICE_MS;
  });
}
