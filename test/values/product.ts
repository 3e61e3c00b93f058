import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { RECORDED } from "@/lib/values/fixtures/recorded";
import { VIEW_LIMIT } from "@/lib/values/limits";
import { fixturePath, openFixture } from "../support/fixtures";
import { startProduct } from "../support/product";
import { run } from "../support/servers/process";

const frame = String(
  RECORDED.findLast(
    ({ expected }) =>
      expected[0] === "DataFrame" && expected[1].length === 3 && JSON.stringify(expected).includes("Decimal"),
  )?.bytes,
);
const records = (count: number) =>
  Array.from({ length: count }, (_, id) => ({ id, name: `row ${id}`, tags: ["a"] }));

/** Values that no recorded run holds: too large to keep in a fixture, damaged, or pointing at this test's store. */
const added = (offloaded: string): Record<string, string> => ({
  typed_frame: frame,
  late_frame: `[${JSON.stringify("x".repeat(300_000))}, ${frame}]`,
  damaged_frame: frame.replace(/[\dA-F]{40}"/, '"'),
  damaged_envelope: '{"__classname__": "datetime.date", "__version__": 2, "__data__": 7}',
  damaged_json: '{"password": "made-up", "cut": [1,',
  report: JSON.stringify({
    link: "https://example.com/a?b=1",
    text: "first line\n  second line",
    readings: [26, 27, 25, 28, 27],
    rows: [
      { city: "Seoul", n: 10 },
      { city: "=1+1", n: -2 },
      { city: "Oslo", n: 9 },
    ],
  }),
  long_list: JSON.stringify(records(200_000)),
  too_large: JSON.stringify({ token: "made-up", text: "x".repeat(VIEW_LIMIT) }),
  offloaded: JSON.stringify(offloaded),
  elsewhere: '"s3://bucket/out.parquet"',
});

/** The product on a recorded Airflow 2 (JSON and pickles) with a recorded object store. */
export async function startWithValues() {
  const fixture = await openFixture("2.11-sqlite");
  const unpacked = await run("tar", [
    "-xzvf",
    fixturePath("3.1-postgres", "store.tar.gz"),
    "-C",
    fixture.folder,
  ]);
  const object = unpacked.split("\n").find((path) => path.endsWith(".gz"));

  const database = new DatabaseSync(join(fixture.folder, "airflow.db"));
  const insert = database.prepare(`
    insert into xcom (dag_run_id, task_id, map_index, key, dag_id, run_id, value, timestamp)
    select dag_run_id, task_id, map_index, ?, dag_id, run_id, cast(? as blob), timestamp from xcom where key = 'zero' limit 1`);
  for (const entry of Object.entries(added(`file://${fixture.folder}/${object}`))) insert.run(...entry);
  database.close();

  const store = join(fixture.folder, "xcom-store");
  const product = await startProduct(["--database-url", fixture.databaseUrl, "--xcom-store", store]);
  return { url: product.url, stop: () => product.stop().then(fixture.close) };
}
