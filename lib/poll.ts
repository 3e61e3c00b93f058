/** Runs `step` after a delay, and again after each delay that it answers. Returns the way to stop. */
export function poll(firstDelayMs: number, step: (stopped: AbortSignal) => Promise<number>): () => void {
  const stop = new AbortController();
  let timer = setTimeout(next, firstDelayMs);

  async function next() {
    const delayMs = await step(stop.signal);
    if (!stop.signal.aborted) timer = setTimeout(next, delayMs);
  }

  return () => {
    stop.abort();
    clearTimeout(timer);
  };
}
