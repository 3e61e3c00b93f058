/** New values by parameter name. Null, undefined and "" remove the parameter. */
export type ParamChanges = Record<string, string | number | readonly string[] | null | undefined>;

export function withParams(
  path: string,
  changes: ParamChanges,
  current: { toString(): string } = "",
): string {
  const params = new URLSearchParams(current.toString());
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values ?? []].flat()) if (value !== "") params.append(name, String(value));
  }
  const query = params.toString();
  return query ? `${path}?${query}` : path;
}
