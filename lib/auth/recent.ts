/** Airflow's FAB provider keeps a user for 30 s itself, and the two together must stay under a minute. */
export const TRUSTED_MS = 25_000;
const RENEWED_AFTER_MS = 15_000;

interface Asked<T> {
  at: number;
  answer: Promise<T>;
}

/** An answer that is never older than `TRUSTED_MS`. It is renewed ahead of that, so someone at work does not wait. */
export function recent<T>(ask: () => Promise<T>): () => Promise<T> {
  let known: Asked<T> | undefined;
  let pending: Asked<T> | undefined;

  function renew(): Asked<T> {
    const asked = { at: performance.now(), answer: ask() };
    const settle = (result?: Asked<T>) => {
      known = result;
      pending = undefined;
    };
    asked.answer.then(
      () => settle(asked),
      () => settle(),
    );
    return asked;
  }

  return () => {
    const age = known ? performance.now() - known.at : Infinity;
    if (known && age < RENEWED_AFTER_MS) return known.answer;
    pending ??= renew();
    return known && age < TRUSTED_MS ? known.answer : pending.answer;
  };
}
