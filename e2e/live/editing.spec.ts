import { expect } from "@playwright/test";
import { cleanCommand } from "@/features/storage/growth";
import { xcomHref } from "@/lib/links";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import { restRefusals } from "@/rest/xcom-writer";
import { test } from "@/test/live/live";
import { HAS_LOOPS, VERSION } from "@/test/live/version";
import { changesOn } from "@/test/support/changes";

const RUN_ENDS = { timeout: 400_000 };
const EDITED =
  '{"big": 9007199254740993, "float": 1.0, "max": 18446744073709551615, "text": "123", "tiny": 1e-07}';
const JSON_TEXT = '"{\\"a\\": 1}"';
const WRITES = restRefusals(VERSION).write === null;

for (const via of ["database", "API"])
  test(`through the ${via}, Airflow ${VERSION} ${WRITES ? "hands a task exactly the edited value" : "is not asked to edit"}`, async ({
    page,
    live,
  }) => {
    const { airflowUrl: url, username, password } = live.airflow;
    const control = restControl(new AirflowClient({ url, username, password }));
    const { runId } = await control.trigger({ dagId: "edited_values", conf: `{"wait": ${WRITES}}` });
    if (HAS_LOOPS) await control.trigger({ dagId: "looping", runId: `edited_${via}`, conf: "{}" });
    const product = via === "API" ? live.apiOnlyUrl : live.url;
    const api = changesOn(product);
    const run = { dag: "edited_values", run: runId };
    await expect
      .poll(async () => (await api.rows({ ...run, key: "return_value" })).length, RUN_ENDS)
      .toBeGreaterThan(2);
    const row = await api.row({ ...run, task: "produce", key: "return_value" });
    await page.goto(product + xcomHref(row));
    await page.getByRole("button", { name: "Edit", exact: true }).click();
    const dialog = page.getByRole("dialog");

    if (!WRITES) {
      const reason = VERSION.startsWith("2") ? /has no way to change/ : /as a string/;
      await expect(dialog).toContainText(reason);
      expect((await api.edit(row.id, "2")).error?.message).toMatch(reason);
      expect((await api.add({ ...run, task: "produce", key: "new", text: "2" })).error?.message).toMatch(
        reason,
      );
      expect((await api.remove(row.id)).error?.code).toBe("cannot_change");
      expect(await api.raw(row.id)).toBe('{"n": 1}');
      await expect.poll(() => api.rows({ ...run, task: "consume" }), RUN_ENDS).toHaveLength(1);
      return;
    }

    await dialog.getByLabel("Value as JSON").fill(EDITED);
    await dialog.getByRole("button", { name: "Review" }).click();
    await dialog.getByRole("button", { name: "Save" }).click();
    await expect(dialog).toBeHidden();
    const done = { done: true };
    expect(await api.edit((await api.row({ ...run, task: "mapped", map: 1 })).id, "2.0")).toMatchObject(done);
    for (const key of ["a/b", "what?", "hash#tag", "한글 50%"]) {
      const { id } = await api.row({ ...run, key });
      expect([await api.edit(id, "null"), await api.remove(id)]).toMatchObject([done, done]);
    }
    expect(await api.add({ ...run, task: "produce", key: "added", text: JSON_TEXT })).toMatchObject(done);
    expect(await api.add({ ...run, task: "produce", key: "go", text: "true" })).toMatchObject(done);

    await expect.poll(() => api.rows({ ...run, task: "consume" }), RUN_ENDS).toHaveLength(1);
    const result = await api.row({ ...run, task: "consume" });
    expect((await api.edit(result.id, "1")).error?.message).toMatch(/run's result/);
    const received = await api.raw(result.id);
    expect(JSON.parse(received)).toBe(`[${EDITED}, [1, 2.0], ${JSON_TEXT}]`);

    if (!HAS_LOOPS) return;
    for (const [task, before, after] of [
      ["refine.step", ["10", "20", "30"], ["10", "-1", "30"]],
      ["mapped_body.scale", ["10", "100", "20", "200"], ["10", "100", "-1", "200"]],
    ] as const) {
      const looped = () => api.rows({ dag: "looping", run: `edited_${via}`, task, key: "return_value" });
      const previews = async () => (await looped()).map(({ preview }) => preview).sort();
      await expect.poll(previews, RUN_ENDS).toEqual(before);
      const twenty = (await looped()).find(({ preview }) => preview === "20") ?? row;
      expect(await api.edit(twenty.id, "-1")).toMatchObject(done);
      expect(await previews()).toEqual(after.toSorted());
      const place = {
        dag: "looping",
        run: `edited_${via}`,
        task,
        map: twenty.mapIndex,
        key: "new",
        text: "1",
      };
      expect((await api.add(place)).error?.code).toBe("needs_iteration");
      expect([await api.add({ ...place, iteration: 1 }), await api.remove(twenty.id)]).toMatchObject([
        done,
        done,
      ]);
    }
  });

test("the storage page's command would remove as many rows as the page says", async ({ live }) => {
  const { total } = await (await fetch(`${live.url}/api/storage`)).json();
  const words = cleanCommand("2999-01-01").match(/(?<=')\d[^']+|[^' ]+/g) ?? [];
  const output = await live.airflow.airflow([...words.slice(1), "--dry-run"]);
  const found = [...output.matchAll(/Found (\d+) rows/g)].reduce((sum, [, rows]) => sum + Number(rows), 0);
  expect(found).toBe(total.rows);
});
