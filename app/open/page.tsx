import { redirect } from "next/navigation";
import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/notice";
import { ask } from "@/features/api/server";
import { openAddress } from "@/features/open/operations";
import type { PageSearchParams } from "@/lib/url";
import { toSearchParams } from "@/lib/url";

export const metadata = { title: "Open an Airflow address" };

export default async function OpenPage({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  // Where the address was not encoded, its own parameters have become this page's.
  const { url = "", ...own } = await searchParams;
  const typed = [String(url), String(toSearchParams(own))].filter(Boolean).join("&");
  const place = await ask(openAddress, { url: typed });
  if (place.ok) redirect(place.value.href);
  return (
    <Empty title={typed ? "This address cannot be opened" : "Open an Airflow address"} heading="h1">
      {typed && <p role="alert">{place.error.message}</p>}
      <form className="flex w-full gap-1.5">
        <input
          name="url"
          aria-label="Airflow address"
          defaultValue={typed}
          required
          className="field min-w-0 flex-1"
        />
        <Button type="submit" variant="primary">
          Open
        </Button>
      </form>
    </Empty>
  );
}
