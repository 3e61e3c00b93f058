import { HistoryPage } from "@/components/history/history-page";
import { Rendered } from "@/components/ui/rendered";
import { preload } from "@/features/api/server";
import { historyParams } from "@/features/history/address";
import { xcomHistory } from "@/features/history/operations";
import type { PageSearchParams } from "@/lib/url";

export const metadata = { title: "History" };

export default async function Page({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const query = historyParams(await searchParams);
  const answers = query.dag && query.task ? [await preload(xcomHistory, query)] : [];
  return (
    <Rendered answers={answers}>
      <HistoryPage />
    </Rendered>
  );
}
