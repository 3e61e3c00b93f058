import { StoragePage } from "@/components/storage/storage-page";
import { Rendered } from "@/components/ui/rendered";
import { preload } from "@/features/api/server";
import { storage } from "@/features/storage/operations";

export const metadata = { title: "Storage" };

export default async function Page() {
  const answers = [await preload(storage)];
  return (
    <Rendered answers={answers}>
      <StoragePage />
    </Rendered>
  );
}
