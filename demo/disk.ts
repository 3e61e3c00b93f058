import { fullDisk } from "@/lib/disk";

const WATCH_MS = 1000;

/** PGlite stops answering for good when a write finds the disk full. So none is begun then, and none is waited for. */
export async function whileThereIsRoom<T>(folder: string, write: () => Promise<T>): Promise<T> {
  const requireRoom = async () => {
    const full = await fullDisk(folder);
    if (full) throw full;
  };
  await requireRoom();
  const { promise: filled, reject } = Promise.withResolvers<never>();
  const watch = setInterval(() => requireRoom().catch(reject), WATCH_MS);
  try {
    return await Promise.race([write(), filled]);
  } catch (error) {
    await requireRoom();
    throw error;
  } finally {
    clearInterval(watch);
  }
}
