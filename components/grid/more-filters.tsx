"use client";

import { type FormEvent, useState } from "react";
import { FILTER_PARAMS } from "@/features/grid/address";
import { parseMapIndexes } from "@/features/grid/map-indexes";
import { attempt } from "@/lib/errors";
import { parseTypedTime } from "@/lib/time";
import type { ParamChanges } from "@/lib/url";
import { pickParams, withParams } from "@/lib/url";
import { Button } from "../ui/button";
import { Notice } from "../ui/notice";
import { usePreferences } from "../ui/preferences";
import { useGridAddress } from "../xcom/use-grid-address";
import { edgeOf, shownTime, TIME_PARAMS } from "./time-params";

export function MoreFilters({ keepsEarlierTries, onDone }: { keepsEarlierTries: boolean; onDone(): void }) {
  const { params, go } = useGridAddress();
  const [{ zone }] = usePreferences();
  const [problem, setProblem] = useState<string>();

  const apply = async (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = event.currentTarget;
    const typed = (name: string) => String(new FormData(form).get(name) ?? "").trim();
    const outcome = await attempt(() => {
      parseMapIndexes(typed("map"));
      const changes: ParamChanges = {
        map: typed("map"),
        internal: typed("internal"),
        tries: typed("tries"),
        secret: typed("secret"),
      };
      // The address holds UTC, so that a link means the same to everyone.
      for (const name of Object.keys(TIME_PARAMS)) {
        changes[name] = typed(name) && parseTypedTime(typed(name), zone)[edgeOf(name)];
      }
      return changes;
    });
    setProblem(outcome.ok ? undefined : outcome.error.message);
    if (!outcome.ok) return;
    onDone();
    go(outcome.value);
  };

  const textField = (name: string, label: string, value: string, example: string) => (
    <label key={name} className="grid gap-0.5">
      <span className="text-xs text-muted">{label}</span>
      <input
        name={name}
        defaultValue={value}
        placeholder={example}
        autoComplete="off"
        className="field font-mono text-xs"
      />
    </label>
  );
  const checkbox = (name: string, value: string, label: string) => (
    <label className="flex items-center gap-2">
      <input type="checkbox" name={name} value={value} defaultChecked={params.get(name) === value} />
      {label}
    </label>
  );
  return (
    <form
      key={`${withParams("", pickParams(params, FILTER_PARAMS))} ${zone}`}
      onSubmit={apply}
      className="grid gap-2"
    >
      {textField("map", "Map index", params.getAll("map").join(", "), "0, 2, 5-9")}
      {Object.entries(TIME_PARAMS).map(([name, label]) =>
        textField(
          name,
          `${label} (${zone})`,
          shownTime(name, params.get(name) ?? "", zone),
          "2026-11-04 13:30",
        ),
      )}
      {checkbox("secret", "1", "Holds a secret")}
      {checkbox("internal", "hide", "Hide Airflow's bookkeeping keys")}
      {keepsEarlierTries && checkbox("tries", "all", "Include earlier tries")}
      {problem && <Notice tone="error">{problem}</Notice>}
      <Button type="submit" variant="primary" className="justify-center">
        Apply
      </Button>
    </form>
  );
}
