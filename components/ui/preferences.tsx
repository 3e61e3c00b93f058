"use client";

import { createContext, type ReactNode, use, useMemo, useState } from "react";
import { PREFERENCES_COOKIE, type Preferences } from "@/features/preferences/preferences";

type PreferencesState = [Preferences, (change: Partial<Preferences>) => void];

const PreferencesContext = createContext<PreferencesState | null>(null);
const YEAR_SECONDS = 365 * 24 * 3600;

export function PreferencesProvider({ initial, children }: { initial: Preferences; children: ReactNode }) {
  const [preferences, setPreferences] = useState(initial);
  const state = useMemo<PreferencesState>(() => {
    const change = (changed: Partial<Preferences>) => {
      const next = { ...preferences, ...changed };
      setPreferences(next);
      document.documentElement.dataset.theme = next.theme;
      // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP
      document.cookie = `${PREFERENCES_COOKIE}=${encodeURIComponent(JSON.stringify(next))}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
    };
    return [preferences, change];
  }, [preferences]);
  return <PreferencesContext value={state}>{children}</PreferencesContext>;
}

export function usePreferences(): PreferencesState {
  const state = use(PreferencesContext);
  if (!state) throw new Error("usePreferences needs a PreferencesProvider.");
  return state;
}
