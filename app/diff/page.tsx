import { DiffPage } from "@/components/history/diff-page";
import { Rendered } from "@/components/ui/rendered";
import { preload } from "@/features/api/server";
import { DIFF_PARAMS } from "@/features/history/address";
import { diffXcoms } from "@/features/history/operations";
import type { PageSearchParams } from "@/lib/url";
import { pickParams } from "@/lib/url";

export const metadata = { title: "Diff" };

export default async function Page({ searchParams }: { searchParams: Promise<PageSearchParams> }) {
  const query = pickParams(await searchParams, DIFF_PARAMS);
  const answers = query.before && query.after ? [await preload(diffXcoms, query)] : [];
  return (
    <Rendered answers={answers}>
      <DiffPage />
    </Rendered>
  );
}
