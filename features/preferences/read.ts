import { cookies } from "next/headers";
import { z } from "zod";
import { formatTime } from "@/lib/time";
import { PREFERENCES_COOKIE, type Preferences } from "./preferences";

const schema = z.object({
  theme: z.enum(["system", "light", "dark"]).catch("system"),
  zone: z.string().catch("UTC"),
  hiddenColumns: z.array(z.string()).catch([]),
  columnWidths: z.record(z.string(), z.number().min(0).max(4000)).catch({}),
});

export async function readPreferences(): Promise<Preferences> {
  const saved = (await cookies()).get(PREFERENCES_COOKIE)?.value ?? "{}";
  try {
    const preferences = schema.parse(JSON.parse(saved));
    // Throws for a zone that this server does not know.
    formatTime(new Date(0).toISOString(), preferences.zone);
    return preferences;
  } catch {
    return schema.parse({});
  }
}
