/** Calls `work` once for each distinct set of arguments, which must be plain data. */
export function remembered<Args extends unknown[], Result>(work: (...args: Args) => Result) {
  const results = new Map<string, { result: Result }>();
  return (...args: Args): Result => {
    const name = JSON.stringify(args);
    const known = results.get(name) ?? { result: work(...args) };
    results.set(name, known);
    return known.result;
  };
}
