"use client";

import { CircleHelp, Globe, LogOut, Monitor, Moon, Search, Sun } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useState } from "react";
import { SIGN_OUT_PATH } from "@/features/auth/form";
import { Button } from "../ui/button";
import { usePreferences } from "../ui/preferences";
import { useShortcuts } from "../ui/use-shortcuts";
import type { Others } from "./instance-switch";
import { InstanceSwitch } from "./instance-switch";
import { PLACES } from "./pages";
import { usePastedAddress } from "./use-pasted-address";
import { useStrayClicks } from "./use-stray-clicks";

const HelpDialog = dynamic(() => import("./help-dialog").then((module) => module.HelpDialog));
const Palette = dynamic(() => import("./palette").then((module) => module.Palette));

const THEMES = {
  system: { Icon: Monitor, next: "light" },
  light: { Icon: Sun, next: "dark" },
  dark: { Icon: Moon, next: "system" },
} as const;

interface HeaderProps {
  others: Others;
  demo: boolean;
  hasExamples: boolean;
  readOnly: boolean;
  /** The name of whoever signed in. */
  user?: string;
  signedOut: boolean;
}

export function Header({ others, hasExamples, demo, readOnly, user, signedOut }: HeaderProps) {
  const path = usePathname();
  const [{ theme, zone }, change] = usePreferences();
  const [dialog, setDialog] = useState<"help" | "palette">();
  useShortcuts({ "?": () => setDialog("help"), "Mod+k": () => signedOut || setDialog("palette") });
  useStrayClicks();
  usePastedAddress();
  const { Icon, next } = THEMES[theme];
  return (
    <header className="flex shrink-0 flex-wrap items-center gap-x-2 border-b md:gap-x-3 px-3 py-1.5">
      <span className="font-semibold">XCom Browser</span>
      {!signedOut && <InstanceSwitch others={others} fallback={demo ? "Demo" : "Airflow"} />}
      {readOnly && <span className="tag">Read-only</span>}
      <nav
        aria-label="Pages"
        hidden={signedOut}
        className="flex max-md:order-last max-md:-mx-1.5 max-md:grow max-md:basis-full  max-md:flex-wrap"
      >
        {PLACES.filter(({ href }) => hasExamples || href !== "/examples").map(({ href, label, also }) => (
          <Link
            key={href}
            href={href}
            prefetch={false}
            aria-current={path === href ? "page" : also.some((other) => other === path) || undefined}
            className="rounded-md px-2 py-1 text-muted hover:text-ink aria-[current]:bg-hover aria-[current]:font-medium aria-[current]:text-ink"
          >
            {label}
          </Link>
        ))}
      </nav>
      <div className="ml-auto flex">
        <Button variant="quiet" hidden={signedOut} onClick={() => setDialog("palette")}>
          <Search size={14} /> <span className="max-md:sr-only">Go to</span>{" "}
          <kbd className="max-lg:hidden">Ctrl K</kbd>
        </Button>
        <Button
          variant="quiet"
          title="Switch between UTC and local time"
          onClick={() =>
            change({ zone: zone === "UTC" ? Intl.DateTimeFormat().resolvedOptions().timeZone : "UTC" })
          }
        >
          <Globe size={14} /> <span className="max-w-16 truncate sm:max-w-none">{zone}</span>
        </Button>
        <Button
          variant="quiet"
          aria-label={`Theme: ${theme}`}
          title={`Theme: ${theme}`}
          onClick={() => change({ theme: next })}
        >
          <Icon size={14} />
        </Button>
        <Button variant="quiet" aria-label="Help" title="Help (?)" onClick={() => setDialog("help")}>
          <CircleHelp size={14} />
        </Button>
        {user && (
          <form method="post" action={SIGN_OUT_PATH} className="flex">
            <Button type="submit" variant="quiet" aria-label={`Sign out ${user}`} title="Sign out">
              <span className="max-w-32 truncate max-sm:hidden">{user}</span> <LogOut size={14} />
            </Button>
          </form>
        )}
      </div>
      {dialog === "help" && <HelpDialog onClose={() => setDialog(undefined)} />}
      {dialog === "palette" && <Palette onClose={() => setDialog(undefined)} />}
    </header>
  );
}
