import type { Outcome } from "@/lib/errors";
import { Fields } from "./fields";

const MAX_FIELDS = 200;

export function RunConf({ conf }: { conf: Outcome<{ name: string; text: string }[]> }) {
  if (conf.ok && conf.value.length === 0) return null;
  const fields = conf.ok ? conf.value.slice(0, MAX_FIELDS) : [];
  return (
    <details className="shrink-0 border-b px-3 text-xs">
      <summary className="truncate py-1.5">
        Conf{" "}
        <span className="ml-1 font-mono text-muted">
          {fields
            .map(({ name, text }) => `${name}: ${text.slice(0, 60)}`)
            .join(", ")
            .slice(0, 300)}
        </span>
      </summary>
      <div className="max-h-64 overflow-auto pb-2">
        <Fields fields={fields} />
        {conf.ok && conf.value.length > MAX_FIELDS && (
          <p className="text-muted">Only the first {MAX_FIELDS} entries are shown.</p>
        )}
        {!conf.ok && (
          <p className="text-warn">
            {conf.error.code === "bad_conf" ? "It is over 500 KB, too large to show." : conf.error.message}
          </p>
        )}
      </div>
    </details>
  );
}
