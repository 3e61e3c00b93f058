import { join } from "node:path";

/** The folder that holds `dist/` and `examples/`. The command sets it; tests run from it. */
export function packageRoot(): string {
  return process.env.XCOM_BROWSER_PACKAGE_ROOT ?? process.cwd();
}

/** Where the build puts `<name>.worker.ts`. */
export function workerPath(name: string): string {
  return join(/* turbopackIgnore: true */ packageRoot(), "dist", "workers", `${name}.js`);
}
