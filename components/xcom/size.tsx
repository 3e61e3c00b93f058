import type { XcomRow } from "@/lib/airflow/models";
import { lacksValue } from "@/lib/airflow/xcom";
import { formatBytes, LARGE_VALUE_BYTES } from "@/lib/text/format";

export function Size({ row: { bytes, bytesEstimated } }: { row: XcomRow }) {
  if (lacksValue({ bytes, bytesEstimated })) return null;
  const large = bytes > LARGE_VALUE_BYTES;
  const title = bytesEstimated
    ? "An estimate: the whole value was not read"
    : large
      ? "Large: above the 48 KB guideline"
      : undefined;
  return (
    <span title={title} className={large ? "text-warn" : undefined}>
      {large && (
        <span role="img" aria-label="large">
          ▲{" "}
        </span>
      )}
      {(bytesEstimated ? "≈" : "") + formatBytes(bytes)}
    </span>
  );
}
