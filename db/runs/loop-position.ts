import type { RegionAddress } from "@/lib/airflow/links";

/** A row of Airflow 3.4's `dynamic_region`: one execution of a loop or of an expansion. */
export interface Region {
  id: string;
  nodeId: string;
  parent: RegionAddress | null;
  forkedFrom: string | null;
}

/**
 * The folders that Airflow 3.4 puts before the file name of a task in a loop: `pass=N` for each loop around it,
 * `map=N` for its own expansion, and `.K` after a region that clearing has forked K - 1 times.
 */
export function loopPosition(taskId: string, address: RegionAddress | null, regions: Region[]): string {
  const byId = new Map(regions.map((region) => [region.id, region]));
  const folders: string[] = [];
  for (let at = address; at && folders.length < regions.length; at = byId.get(at.id)?.parent ?? null) {
    const region = byId.get(at.id);
    if (!region) break;
    let generation = 1;
    for (let fork = region.forkedFrom; fork && generation <= regions.length; generation += 1) {
      fork = byId.get(fork)?.forkedFrom ?? null;
    }
    const label = region.nodeId === taskId ? "map" : "pass";
    folders.unshift(`${label}=${at.index}${generation > 1 ? `.${generation}` : ""}`);
  }
  return folders.some((folder) => folder.startsWith("pass")) ? folders.join("/") : "";
}
