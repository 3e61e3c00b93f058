import editDistance from "damerau-levenshtein";

const MAX_CANDIDATES = 3;

/** Edits to turn one into the other, with a swap of neighbours counted as one. */
const distance = (a: string, b: string) => editDistance(a, b).steps;

const plain = (name: string) =>
  name
    .toLowerCase()
    .replace(/[\s_-]/g, "")
    .slice(-80);
export const withoutGroups = (name: string) => name.slice(name.lastIndexOf(".") + 1);

/** The names that `typed` may be a slip for, likeliest first: in case, separators, a letter or two, or group prefix. */
export function nearMisses(typed: string, names: string[]): string[] {
  const forms = (name: string) => [plain(name), plain(withoutGroups(name))] as const;
  const [whole, last] = forms(typed);
  const allowed = last.length < 3 ? 0 : last.length < 6 ? 1 : 2;
  const apart = (a: string, b: string) =>
    Math.abs(a.length - b.length) > allowed ? Infinity : distance(a, b);
  return [...new Set(names)]
    .filter((name) => name !== typed)
    .map((name) => ({
      name,
      edits: Math.min(apart(whole, forms(name)[0]), apart(last, forms(name)[1]) + 0.5),
    }))
    .filter(({ edits }) => edits < allowed + 1)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, MAX_CANDIDATES)
    .map(({ name }) => name);
}

/** The name that `typed` is most like, however little. One that is a part of it comes first: `dag` for `dag_id`. */
export function nearestName(typed: string, names: string[]): string | undefined {
  const [slip] = nearMisses(typed, names);
  const score = (name: string) =>
    plain(typed).includes(plain(name)) && name.length > 2
      ? -name.length
      : distance(plain(typed), plain(name));
  return slip ?? names.toSorted((a, b) => score(a) - score(b))[0];
}
