/** The example DAGs that ship with Airflow. Nothing is scheduled, as some of them run for hours. */
import { withParams } from "@/lib/url";
import { createHome } from "@/test/airflow/home";
import { migrate, startApi } from "@/test/airflow/start";
import { VERSION } from "@/test/live/live";
import { startProduct } from "@/test/support/product";
import { expect, test } from "@/test/support/test";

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
    for (let after = ""; after !== null; ) {
      const { rows, next } = await getJson(withParams("/api/dags", { dag_after: after }));
      dagIds.push(...rows.map(({ dagId }: { dagId: string }) => dagId));
      after = next;
    }
    expect(dagIds.length).toBeGreaterThan(50);

    const incomplete = [];
    for (const dag of dagIds) {
      await test.step(dag, async () => {
        await page.goto(withParams(`${url}/runs`, { dag }));
        await page.getByRole("button", { name: "Trigger", exact: true }).click();
        const form = page.getByRole("dialog");
        await form.getByLabel("Run id").fill("defaults");
        await form.getByLabel("Run id").press("Enter");
        const [required, started] = [
          form.getByText("is required"),
          page.getByRole("region", { name: "Run progress" }),
        ];
        await expect(required.first().or(started)).toBeVisible();
        if (await required.count()) {
          incomplete.push(dag);
          for (const input of await form.locator("input[aria-invalid=true]").all())
            await input.fill("a required text");
          await form.getByLabel("Run id").press("Enter");
        }
        await expect(started).toBeVisible();

        const run = { dag, run: "defaults" };
        const task = { ...run, task: (await getJson(withParams("/api/run", run))).tasks[0]?.taskId };
        for (const [path, query] of Object.entries({
          "/run": task,
          "/pull": task,
          "/logs": task,
          "/compare": run,
        })) {
          expect((await page.goto(withParams(url + path, query)))?.status()).toBe(200);
          await expect(page.getByText("This page could not be shown")).toBeHidden();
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
