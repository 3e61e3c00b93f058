import type { Locator, Page } from "@playwright/test";

/** Opens the trigger form from the grid's toolbar. */
export async function openTriggerForm(page: Page, url: string, dagId: string): Promise<Locator> {
  await page.goto(url);
  await page.getByRole("button", { name: "Trigger", exact: true }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Find a DAG").fill(dagId);
  await dialog.getByRole("button", { name: dagId }).click();
  await dialog.getByLabel("Conf", { exact: true }).waitFor();
  return dialog;
}

export const runState = (page: Page) =>
  page.getByRole("region", { name: "Run progress" }).getByRole("status");
