/** Airflow's FAB provider keeps a user for 30 s itself, and the two together must stay under a minute. */
export const TRUSTED_MS = 25_000;
const RENEWED_AFTER_MS = 15_000;

export interface Recent<T> {
  (): Promise<T>;
  /** The answer, if it can be had without asking. */
  peek(): T | undefined;
}

interface Asked<T> {
  at: number;
  answer: Promise<T>;
  value?: T;
}

/** An answer that is never older than `TRUSTED_MS`. It is renewed ahead of that, so someone at work does not wait. */
export function recent<T>(ask: () => Promise<T>): Recent<T> {
  let known: Asked<T> | undefined;
  let pending: Asked<T> | undefined;

  function renew(): Asked<T> {
    const asked = { at: performance.now(), answer: ask() };
    const settle = (result?: Asked<T>) => {
      known = result;
      pending = undefined;
    };
    asked.answer.then(
      (value) => settle({ ...asked, value }),
      () => settle(),
    );
    return asked;
  }

  const ageNow = () => (known ? performance.now() - known.at : Infinity);
  const get = () => {
    const age = ageNow();
    if (known && age < RENEWED_AFTER_MS) return known.answer;
    pending ??= renew();
    return known && age < TRUSTED_MS ? known.answer : pending.answer;
  };
  return Object.assign(get, { peek: () => (ageNow() < TRUSTED_MS ? known?.value : undefined) });
}
