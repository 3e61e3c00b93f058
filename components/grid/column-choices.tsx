"use client";

import { Button } from "../ui/button";
import { usePreferences } from "../ui/preferences";
import { COLUMNS } from "./columns";

export function ColumnChoices() {
  const [{ hiddenColumns }, change] = usePreferences();
  const shown = COLUMNS.filter(({ id = "" }) => !hiddenColumns.includes(id));
  return (
    <div className="grid gap-1.5">
      {COLUMNS.map(({ id = "", header }) => {
        const hidden = hiddenColumns.includes(id);
        return (
          <label key={id} className="flex items-center gap-2">
            <input
              type="checkbox"
              checked={!hidden}
              disabled={!hidden && shown.length === 1}
              onChange={() =>
                change({
                  hiddenColumns: hidden
                    ? hiddenColumns.filter((other) => other !== id)
                    : [...hiddenColumns, id],
                })
              }
            />
            {String(header)}
          </label>
        );
      })}
      <Button className="mt-1 justify-center" onClick={() => change({ hiddenColumns: [], columnWidths: {} })}>
        Reset columns and widths
      </Button>
    </div>
  );
}
