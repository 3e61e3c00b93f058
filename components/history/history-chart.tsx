"use client";

import { useRouter } from "next/navigation";
import { calendarOf } from "@/features/fields/drift/calendar";
import { MIN_RUNS } from "@/features/fields/drift/levels";
import { eventsIn, namesALabel } from "@/features/fields/drift/numbers";
import { earliestFirst } from "@/features/history/lines";
import type { HistoryRow } from "@/features/history/models";
import { xcomHref } from "@/lib/links";
import { plural } from "@/lib/text/format";
import { formatTime } from "@/lib/time";
import { seriesOf } from "@/lib/values/series";
import { atom, numberText, sequence, type Value } from "@/lib/values/tree";
import { Chart } from "../ui/chart";
import { usePreferences } from "../ui/preferences";
import { useAddress } from "../ui/use-address";

const SIZE = "size";
/** The value's own path is empty, which an address cannot hold. */
const WHOLE = "value";
const MAX_FIELDS = 200;

function pointOf(row: HistoryRow, field: string): Value {
  if (field === SIZE) return row.bytes;
  const digits = row.numbers?.[field === WHOLE ? "" : field];
  return digits === undefined ? null : atom("float", digits);
}

/** `scores.auc` for `["scores"]["auc"]`, as a condition spells it. */
const dotted = (path: string) => path.replace(/\["([\p{L}_][\p{L}\p{N}_]*)"\]/gu, ".$1").replace(/^\./, "");

const MARKS = { spike: "far out of line", shift: "a new level begins", stalled: "it stops moving" };

function marksOf(rows: HistoryRow[], items: Value[], field: string): Map<number, string> {
  const places = items.flatMap((item, at) =>
    Number.isFinite(Number(numberText(item) ?? Number.NaN)) ? at : [],
  );
  if (places.length < MIN_RUNS) return new Map();
  const values = places.map((at) => Number(numberText(items[at])));
  const calendar = calendarOf(places.map((at) => Date.parse(rows[at]?.runAfter ?? "")));
  const name = field === WHOLE ? (rows[0]?.key ?? "") : field.replace(/\W+$/, "");
  return new Map(
    eventsIn(values, calendar, undefined, namesALabel(name)).map(({ at, kind }) => [
      places[at] ?? 0,
      MARKS[kind],
    ]),
  );
}

export function HistoryChart({ rows, isWindow }: { rows: HistoryRow[]; isWindow: boolean }) {
  const router = useRouter();
  const [{ zone }] = usePreferences();
  const [url, setUrl] = useAddress(["field"]);
  if (rows.length < 2) return null;
  if (rows.some((row) => row.mapIndex !== rows[0]?.mapIndex))
    return <p className="border-b px-3 py-2 text-muted">Name one map index to see a chart.</p>;

  const oldestFirst = rows.toSorted(earliestFirst);
  const paths = new Set(rows.flatMap((row) => Object.keys(row.numbers ?? {})));
  const fields = [...[...paths].slice(0, MAX_FIELDS).map((path) => path || WHOLE), SIZE];
  const field = fields.find((name) => name === url.get("field")) ?? fields[0] ?? SIZE;
  const items = oldestFirst.map((row) => pointOf(row, field));
  const series = seriesOf(sequence("list", items));
  const timeAt = (at: number) => {
    const row = oldestFirst.at(at);
    return row ? formatTime(row.runAfter, zone) : "";
  };
  const unread = rows.filter((row) => (field === SIZE ? row.bytesEstimated : !row.numbers)).length;
  return (
    <section aria-label="Chart">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 px-3 pt-2 text-xs text-muted">
        <select
          aria-label="What to chart"
          className="field max-w-full font-mono"
          value={field}
          onChange={(event) => setUrl({ field: event.target.value })}
        >
          {fields.map((name) => (
            <option key={name} value={name}>
              {name === SIZE ? "size in bytes" : dotted(name)}
            </option>
          ))}
        </select>
        <span>
          {isWindow ? `A window of ${plural(rows.length, "value")}, not the whole history` : "Every value"},
          in the order of their runs: {timeAt(0)} to {timeAt(-1)} {zone}.
          {unread > 0 &&
            (field === SIZE
              ? ` For ${plural(unread, "large value")} it is the stored size.`
              : ` Left out: ${plural(unread, "value")} over 16 KB.`)}
        </span>
      </div>
      {series ? (
        <Chart
          series={series}
          items={items}
          nameOf={timeAt}
          marks={field === SIZE ? undefined : marksOf(oldestFirst, items, field)}
          onPick={(at) => oldestFirst[at] && router.push(xcomHref(oldestFirst[at]))}
        />
      ) : (
        <p className="border-b p-3 text-muted">Fewer than two of these values have a number there.</p>
      )}
    </section>
  );
}
