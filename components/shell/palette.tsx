"use client";

import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import { addressIn, MAX_ADDRESS_LENGTH } from "@/lib/airflow/address";
import { NAME_LABELS, type NameField } from "@/lib/airflow/filter";
import { readCondition } from "@/lib/conditions/parse";
import { dagHref, openHref } from "@/lib/links";
import { withParams } from "@/lib/url";
import { type Choice, Combobox } from "../ui/combobox";
import { Dialog } from "../ui/dialog";
import { Highlighted } from "../ui/highlighted";
import { useApi } from "../ui/use-api";
import { useDebounced } from "../ui/use-debounced";
import { PAGES } from "./pages";

const PER_KIND = 5;

interface Place {
  kind: string;
  name: string;
  href: string;
}

function useNames(field: NameField, text: string) {
  const { data, error, isLoading: loading } = useApi("/api/suggest", text ? { field, text } : null);
  const names = data?.names.slice(0, PER_KIND) ?? [];
  return {
    error,
    loading,
    places: names
      .map((name): Place => ({ kind: NAME_LABELS[field], name, href: withParams("/", { [field]: name }) }))
      .flatMap((place) =>
        field === "dag"
          ? [
              { ...place, kind: "XComs of the DAG" },
              { ...place, kind: "What changed in the DAG", href: dagHref(place.name) },
            ]
          : place,
      ),
  };
}

export function Palette({ onClose }: { onClose(): void }) {
  const router = useRouter();
  const [text, setText] = useState("");
  const typed = text.trim();
  const address = addressIn(typed);
  const asked = useDebounced(address ? "" : typed.slice(0, 200), 80);
  const lookUps = [
    useNames("dag", asked),
    useNames("task", asked),
    useNames("key", asked),
    useNames("run", asked),
  ];
  const pages = PAGES.map(({ href, label }): Place => ({ kind: "Page", name: label, href }));
  const found = [...pages, ...lookUps.flatMap((lookUp) => lookUp.places)].filter(({ name }) =>
    name.toLowerCase().includes(typed.toLowerCase()),
  );
  const startsSo = ({ name }: Place) => Number(name.toLowerCase().startsWith(typed.toLowerCase()));
  found.sort((a, b) => startsSo(b) - startsSo(a));
  const otherwise: Place[] = [
    ...(readCondition(typed)
      ? [{ kind: "XComs where", name: typed, href: withParams("/", { where: typed }) }]
      : []),
    { kind: "Search inside values", name: typed, href: withParams("/", { q: typed }) },
    { kind: "Runs of DAGs named so", name: typed, href: withParams("/runs", { dag_has: typed }) },
  ];
  const loading = !address && (asked !== typed.slice(0, 200) || lookUps.some((lookUp) => lookUp.loading));
  if (address) found.unshift({ kind: "Open here", name: address, href: openHref(address) });
  // The catch-alls wait, or a quick Enter would take one of them instead of a name about to arrive.
  const choices = [...found, ...(typed && !loading ? otherwise : [])].map(
    ({ kind, name, href }): Choice => ({
      id: `${kind} ${name}`,
      choose() {
        onClose();
        router.push(href);
      },
      label: (
        <>
          <Highlighted text={name} part={typed} />
          <span className="ml-auto text-xs whitespace-nowrap text-muted">{kind}</span>
        </>
      ),
    }),
  );
  // Enter before any name has come takes the first that does.
  const [entered, setEntered] = useState(false);
  const top = entered ? choices[0] : undefined;
  const choose = useEffectEvent(() => top?.choose());
  useEffect(() => void (top?.id && choose()), [top?.id]);
  return (
    <Dialog title="Go to" onClose={onClose}>
      <Combobox
        open
        choices={choices}
        onEnter={() => setEntered(true)}
        hint={lookUps.find((lookUp) => lookUp.error)?.error?.message ?? (loading && "Looking…")}
        aria-label="A DAG, run, task, key or page"
        placeholder="A DAG, run, task, key or page, or an Airflow link"
        maxLength={MAX_ADDRESS_LENGTH}
        value={text}
        onText={(text) => {
          setText(text);
          setEntered(false);
        }}
        className="field mb-1 w-full"
      />
    </Dialog>
  );
}
