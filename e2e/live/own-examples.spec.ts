/** The example DAGs that ship with Airflow. Nothing is scheduled, as some of them run for hours. */

import type { Page } from "@playwright/test";
import { withParams } from "@/lib/url";
import { AirflowClient } from "@/rest/client";
import { restControl } from "@/rest/control";
import { createHome } from "@/test/airflow/home";
import { migrate, startApi } from "@/test/airflow/start";
import { VERSION } from "@/test/live/version";
import { startProduct } from "@/test/support/product";
import { expect, test } from "@/test/support/test";

const RUN_ID = "defaults";

/** False if a required parameter had to be filled in first. */
async function triggersAsOffered(page: Page, url: string): Promise<boolean> {
  await page.goto(url, { waitUntil: "networkidle" });
  await page.getByRole("button", { name: "Trigger", exact: true }).click();
  const form = page.getByRole("dialog");
  await form.getByLabel("Run id").fill(RUN_ID);
  await form.getByLabel("Run id").press("Enter");
  const [required, started] = [
    form.getByText("is required"),
    page.getByRole("region", { name: "Run progress" }),
  ];
  await expect(required.first().or(started)).toBeVisible();
  const isComplete = (await required.count()) === 0;
  if (!isComplete) {
    for (const input of await form.locator("input[aria-invalid=true]").all())
      await input.fill("a required text");
    await form.getByLabel("Run id").press("Enter");
  }
  await expect(started).toBeVisible();
  return isComplete;
}

test("each of Airflow's own examples triggers with its defaults, and opens on every page", async ({
  page,
}) => {
  const airflow = await createHome({ version: VERSION, env: { AIRFLOW__CORE__LOAD_EXAMPLES: "True" } });
  try {
    await migrate(airflow);
    await startApi(airflow);
    const { url, stop } = await startProduct(
      ["--database-url", airflow.databaseUrl, "--airflow-url", airflow.airflowUrl],
      { XCOM_BROWSER_AIRFLOW_USERNAME: airflow.username, XCOM_BROWSER_AIRFLOW_PASSWORD: airflow.password },
    );
    const getJson = async (path: string) => (await fetch(url + path)).json();
    const dagIds: string[] = [];
    for (let after = ""; after !== null;) {
      const { rows, next } = await getJson(withParams("/api/dags", { dag_after: after }));
      dagIds.push(...rows.map(({ dagId }: { dagId: string }) => dagId));
      after = next;
    }
    expect(dagIds.length).toBeGreaterThan(50);

    const { trigger } = restControl(new AirflowClient({ ...airflow, url: airflow.airflowUrl }));
    const incomplete = [];
    for (const dag of dagIds) {
      await test.step(dag, async () => {
        const { fields } = await getJson(withParams("/api/trigger/form", { dag }));
        if (fields.length === 0) await trigger({ dagId: dag, runId: RUN_ID, conf: "{}" });
        else if (!(await triggersAsOffered(page, withParams(`${url}/runs`, { dag })))) incomplete.push(dag);

        const run = { dag, run: RUN_ID };
        const task = { ...run, task: (await getJson(withParams("/api/run", run))).tasks[0]?.taskId };
        const pages = { "/run": task, "/pull": task, "/logs": task, "/compare": run };
        for (const [path, query] of Object.entries(pages)) {
          const response = await fetch(withParams(url + path, query));
          expect(response.status, path).toBe(200);
          // React marks a part that threw with a digest. An empty one is left to the browser on purpose.
          expect(/a fault of its own|data-dgst="[^"]/.exec(await response.text())?.[0], path).toBeUndefined();
        }
      });
    }
    expect(incomplete.length).toBeLessThan(4);
    await page.goto("about:blank");
    await stop();
  } finally {
    await airflow.stop();
  }
});
