"use client";

import { ChevronDown } from "lucide-react";
import type { Settings } from "@/lib/settings";
import { withParams } from "@/lib/url";
import { buttonClass } from "../ui/button";
import { useInstance } from "../ui/instance";
import { Menu } from "../ui/menu";

export type Others = NonNullable<Settings["others"]>;

/** These mean something only to the Airflow that gave them. */
const OWN_PARAMS = ["xcom", "cursor", "first", "attempt", "line"];

function samePageAt(origin: string): string {
  const { pathname, search } = location;
  if (pathname === "/diff") return `${origin}/history`;
  return withParams(origin + pathname, Object.fromEntries(OWN_PARAMS.map((name) => [name, null])), search);
}

/** The name of this Airflow, and the way to the same page of the others. */
export function InstanceSwitch({ others }: { others: Others }) {
  const { name } = useInstance();
  const own = name && <span className="instance-name">{name}</span>;
  if (others.length === 0) return own;
  return (
    <Menu
      label={
        <>
          {own ?? "Other Airflows"} <ChevronDown size={13} />
        </>
      }
    >
      {() => (
        <nav aria-label="Other Airflows" className="flex flex-col">
          {others
            .filter((other) => other.name !== name)
            .map(({ name, url }) => (
              <a key={url} href={samePageAt(url)} className={buttonClass("quiet")}>
                {name}
              </a>
            ))}
        </nav>
      )}
    </Menu>
  );
}
