export const inGroups = <T>(items: T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

export function groupsOf<T, Name>(items: T[], nameOf: (item: T) => Name): Map<Name, T[]> {
  const groups = new Map<Name, T[]>();
  for (const item of items)
    (groups.get(nameOf(item)) ?? groups.set(nameOf(item), []).get(nameOf(item)))?.push(item);
  return groups;
}
