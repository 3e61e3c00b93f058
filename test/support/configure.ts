import { type Config, setConfig } from "@/lib/settings";

/** Points the product's code in this process at a database. */
export function configure(settings: Partial<Config> & Pick<Config, "databaseUrl">): void {
  setConfig({
    demo: false,
    sensitiveNames: [],
    queryTimeoutMs: 20_000,
    readOnly: false,
    notices: [],
    ...settings,
  });
}
