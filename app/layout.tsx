import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Header } from "@/components/shell/header";
import { SightProvider } from "@/components/shell/scope";
import { SessionWatch } from "@/components/shell/session-watch";
import { TriggerActionsProvider } from "@/components/trigger/actions-context";
import { PreferencesProvider } from "@/components/ui/preferences";
import { sightOf } from "@/features/auth/sight";
import { readPreferences } from "@/features/preferences/read";
import { attempt } from "@/lib/errors";
import { getConfig } from "@/lib/settings";
import { currentViewer } from "@/lib/viewer";
import { trigger, unpause } from "./actions/trigger";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "XCom Browser", template: "%s · XCom Browser" },
  icons: "/icon.svg",
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const preferences = await readPreferences();
  const { demo, readOnly, signIn } = getConfig();
  const viewer = currentViewer();
  const scope = await attempt(() => viewer?.scope([]));
  return (
    <html lang="en" data-theme={preferences.theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="flex h-dvh flex-col">
        <PreferencesProvider initial={preferences}>
          <Header demo={demo} readOnly={readOnly} user={viewer?.name} signedOut={!!signIn && !viewer} />
          {signIn && <SessionWatch signedIn={!!viewer} />}
          <SightProvider sight={scope.ok && scope.value ? sightOf(scope.value) : undefined}>
            <TriggerActionsProvider trigger={trigger} unpause={unpause}>
              <main className="flex min-h-0 flex-1 flex-col overflow-auto">{children}</main>
            </TriggerActionsProvider>
          </SightProvider>
        </PreferencesProvider>
      </body>
    </html>
  );
}
