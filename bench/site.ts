import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { XcomPage } from "@/features/grid/models";
import { type ParamChanges, withParams } from "@/lib/url";
import { unpackLogs } from "@/test/support/fixtures";
import { type Product, startProduct } from "@/test/support/product";
import { type Dataset, filledDatabase } from "./databases";
import { getJson } from "./measure";
import { type Plan, planOf } from "./shapes";

/** The product, running on one filled database. */
export interface Site extends Dataset {
  label: string;
  plan: Plan;
  databaseUrl: string;
  logsDir: string;
  product: Product;
  url(path: string, params?: ParamChanges): string;
  list(params: ParamChanges): Promise<XcomPage>;
  stop(): Promise<void>;
}

export async function startSite(dataset: Dataset, serverUrl?: string): Promise<Site> {
  const database = await filledDatabase(dataset, serverUrl);
  const folder = await mkdtemp(join(tmpdir(), "xcom-bench-"));
  const logsDir = join(folder, "logs");
  await unpackLogs(dataset.fixture, folder);
  const product = await startProduct(["--database-url", database.url, "--logs-dir", logsDir]);
  const url = (path: string, params = {}) => withParams(product.url + path, params);
  return {
    ...dataset,
    label: new Intl.NumberFormat("en", { notation: "compact" }).format(dataset.xcoms),
    plan: planOf(dataset.shape, dataset.xcoms),
    databaseUrl: database.url,
    logsDir,
    product,
    url,
    list: (params) => getJson(url("/api/xcoms", params)),
    async stop() {
      await product.stop();
      await database.close();
      await rm(folder, { recursive: true });
    },
  };
}
