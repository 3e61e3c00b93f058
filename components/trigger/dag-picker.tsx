import { type KeyboardEvent, useState } from "react";
import { Loading, Notice } from "../ui/notice";
import { useApi } from "../ui/use-api";

export function DagPicker({ onPick }: { onPick(dagId: string): void }) {
  const [typed, setTyped] = useState("");
  const { data, error, isLoading: loading } = useApi("/api/trigger/dags", { has: typed.trim() });

  function move(event: KeyboardEvent<HTMLElement>) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  }

  if (error && !typed) return <Notice tone="error">{error.message}</Notice>;
  const best =
    data?.dags.find(({ dagId }) => dagId.toLowerCase() === typed.trim().toLowerCase()) ?? data?.dags[0];
  return (
    <form
      onKeyDown={move}
      onSubmit={(event) => {
        event.preventDefault();
        if (best) onPick(best.dagId);
      }}
    >
      <input
        // biome-ignore lint/a11y/noAutofocus: the dialog has just opened for this
        autoFocus
        aria-label="Find a DAG"
        placeholder="Any part of a DAG's id"
        maxLength={250}
        className="field w-full"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <div className="mt-2 h-96 max-h-[55dvh] overflow-auto">
        {loading && <Loading />}
        {error && <Notice tone="error">{error.message}</Notice>}
        {data?.dags.map(({ dagId, description, isPaused }) => (
          <button
            key={dagId}
            type="button"
            onClick={() => onPick(dagId)}
            className="block w-full rounded-md px-2 py-1 text-left hover:bg-hover"
          >
            <span className="font-mono wrap-anywhere">{dagId}</span>{" "}
            {isPaused && <span className="tag">Paused</span>}
            <span className="block truncate text-xs text-muted">{description}</span>
          </button>
        ))}
        {data?.dags.length === 0 && (
          <p className="p-2 text-muted">
            {typed.trim() ? "No DAG has that in its id." : "Airflow has no DAGs yet."}
          </p>
        )}
        {data?.more && <p className="p-2 text-muted">There are more. Type to narrow the list.</p>}
      </div>
    </form>
  );
}
