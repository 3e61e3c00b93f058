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

export type PageSearchParams = Record<string, string | string[] | undefined>;

export const toSearchParams = (params: ParamChanges) => new URLSearchParams(withParams("", params));

/** Those of the names that have a value, always in the same order and form. */
export function pickParams<Name extends string>(
  params: ParamChanges | URLSearchParams,
  names: readonly Name[],
) {
  const all = params instanceof URLSearchParams ? params : toSearchParams(params);
  const given = names.map((name) => [name, all.getAll(name).filter((value) => value.trim())] as const);
  return Object.fromEntries(given.filter(([, values]) => values.length > 0)) as Partial<
    Record<Name, string[]>
  >;
}

/** The address of an API request. The server and the browser name an answer by it. */
export const apiUrl = (path: string, { id, ...params }: ParamChanges = {}) =>
  withParams(path.replace("{id}", encodeURIComponent(String(id))), params);
