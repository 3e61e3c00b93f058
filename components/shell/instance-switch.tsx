"use client";

import { ChevronDown } from "lucide-react";
import Link from "next/link";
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

/** The name of this Airflow, which leads to its status and to the same page of the others. */
export function InstanceSwitch({ others, fallback }: { others: Others; fallback: string }) {
  const { name } = useInstance();
  const own = <span className={name ? "instance-name" : "tag"}>{name ?? fallback}</span>;
  if (others.length === 0) {
    return (
      <Link
        prefetch={false}
        href="/status"
        aria-label={`Status of ${name ?? fallback}`}
        title="Status"
        className="flex min-h-6 items-center hover:opacity-70"
      >
        {own}
      </Link>
    );
  }
  return (
    <Menu
      label={
        <>
          {own} <ChevronDown size={13} />
        </>
      }
    >
      {(close) => (
        <nav aria-label="This Airflow and others" className="flex flex-col">
          <Link prefetch={false} href="/status" onClick={close} className={buttonClass("quiet")}>
            Status
          </Link>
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
