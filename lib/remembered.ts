const results = new WeakMap<object, Map<string, unknown>>();

/** Does `work` once for each distinct question, which must be plain data, for as long as its owner lives. */
export function rememberedFor<Result>(owner: object, question: unknown, work: () => Result): Result {
  const known = results.get(owner) ?? new Map<string, unknown>();
  const name = JSON.stringify(question);
  if (!known.has(name)) results.set(owner, known.set(name, work()));
  return known.get(name) as Result;
}

/** Calls `work` once for each distinct set of arguments. */
export function remembered<Args extends unknown[], Result>(work: (...args: Args) => Result) {
  const owner = {};
  return (...args: Args) => rememberedFor(owner, args, () => work(...args));
}
