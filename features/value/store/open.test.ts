import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { EXPANSION_LIMIT, VIEW_LIMIT } from "@/lib/values/limits";
import { loadText, OBJECT_TEXT, OBJECTS } from "./fixtures/objects";
import { openObject } from "./open";
import { locateInStore, type StoredObject } from "./reference";

const folder = mkdtempSync(join(tmpdir(), "xcom-store-"));
const base = join(folder, "store");
mkdirSync(base);
writeFileSync(join(folder, "outside"), '"outside"');
afterAll(() => rmSync(folder, { recursive: true }));

function put(name: string, bytes: Uint8Array): string {
  writeFileSync(join(base, name), bytes);
  return `file://${base}/${name}`;
}

test.each(OBJECTS)("loads what Airflow wrote with suffix '$suffix'", async ({ suffix, bytes }) => {
  expect(await loadText(put(`T03:04+00:00 %41${suffix}`, bytes), `file://${base}/`)).toBe(OBJECT_TEXT);
});

test.each(OBJECTS.filter(({ suffix }) => suffix))(
  "a cut $suffix is called damaged",
  async ({ suffix, bytes }) => {
    await expect(loadText(put(`cut${suffix}`, bytes.subarray(0, 40)), base)).rejects.toThrow(/damaged/);
  },
);

test.each([
  `file://${base}/../outside`,
  `file://${base}/a/../../outside`,
  `file://${base}-other/x`,
  `file://${base}`,
  `file://${folder}/outside`,
  `${base}/plain-path`,
  `s3://bucket${base}/x`,
])("%s is not in the store", async (reference) => {
  expect(await loadText(reference, base)).toBeNull();
});

test("another bucket or prefix is not in the store, whatever the connection id", () => {
  expect(locateInStore("s3://other/base/x", "s3://xcoms/base")).toBeNull();
  expect(locateInStore("s3://xcoms/base2/x", "s3://xcoms/base")).toBeNull();
  expect(locateInStore("s3://conn@xcoms/base/x", "s3://xcoms/base")).toMatchObject({
    segments: ["base", "x"],
  });
});

test.each(["local://airflow/xcoms", "file://xcoms", "xcoms/", "./xcoms"])(
  "the relative store %s holds what the backend wrote below any folder",
  (store) => {
    const object = "d/r/t/0b1e4c2a-1111-2222-3333-444455556666.gz";
    const holds = (path: string) => locateInStore(`local:///opt/airflow/${path}`, store) !== null;
    expect(
      [`xcoms/${object}`, `other/${object}`, "xcoms/airflow.cfg", `xcoms/../xcoms/${object}`].filter(holds),
    ).toEqual([`xcoms/${object}`]);
  },
);

test("a link out of the store is not followed", async () => {
  symlinkSync(join(folder, "outside"), join(base, "file-link"));
  symlinkSync(folder, join(base, "folder-link"));
  await expect(loadText(`file://${base}/file-link`, base)).rejects.toThrow(/leads out/);
  await expect(loadText(`file://${base}/folder-link/outside`, base)).rejects.toThrow(/leads out/);
});

test("a missing file and an unknown compression say so", async () => {
  await expect(loadText(`file://${base}/gone.gz`, base)).rejects.toThrow(/no such file/);
  await expect(loadText(put("x.lz4", Buffer.from("x")), base)).rejects.toThrow(/compressed as .lz4/);
});

test("archives that expand hugely are stopped", async () => {
  await expect(
    loadText(put("bomb.zip", zipSync({ x: new Uint8Array(VIEW_LIMIT + 1) })), base),
  ).rejects.toThrow(/expands/);

  // A zstd header, then blocks that each repeat one byte 128 KB times.
  const zstd = Buffer.from(`28b52ffd0038${"02001020".repeat(100_000)}`, "hex");
  const member = gzipSync(new Uint8Array(EXPANSION_LIMIT / 128));
  const gzip = Buffer.concat(Array.from({ length: 129 }, () => member));
  for (const reference of [put("bomb.zst", zstd), put("bomb.gz", gzip)]) {
    const open = await openObject(locateInStore(reference, base) as StoredObject);
    const drain = async () => {
      for await (const _ of open());
    };
    await expect(drain()).rejects.toThrow(/expands/);
  }
});
