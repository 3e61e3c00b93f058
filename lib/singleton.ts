/**
 * One instance per process. Next evaluates a module once per bundle, and the command has a copy too,
 * so module state would open a pool for each.
 */
export function singleton<T>(name: string, create: () => T): T {
  const instances = globalThis as Record<symbol, T | undefined>;
  const key = Symbol.for(`xcom-browser.${name}`);
  instances[key] ??= create();
  return instances[key];
}
