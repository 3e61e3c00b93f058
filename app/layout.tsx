import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Header } from "@/components/shell/header";
import { Providers } from "@/components/shell/providers";
import { SessionWatch } from "@/components/shell/session-watch";
import { LateOutcomes } from "@/components/trigger/late-outcome";
import { ActionsProvider } from "@/components/ui/actions";
import { PreferencesProvider } from "@/components/ui/preferences";
import { SightProvider } from "@/components/xcom/scope";
import { requestContext } from "@/features/api/server";
import { sightOf } from "@/features/auth/sight";
import { readPreferences } from "@/features/preferences/read";
import { attempt } from "@/lib/errors";
import * as actions from "./actions";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "XCom Browser", template: "%s · XCom Browser" },
  icons: "/icon.svg",
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  const preferences = await readPreferences();
  const { settings, viewer } = requestContext();
  const { demo, readOnly, signIn } = settings;
  const scope = await attempt(() => viewer.scope([]));
  return (
    <html lang="en" data-theme={preferences.theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="flex h-dvh flex-col">
        <Providers>
          <PreferencesProvider initial={preferences}>
            <Header demo={demo} readOnly={readOnly} user={viewer.name} signedOut={!!viewer.signedOut} />
            {signIn && <SessionWatch signedIn={!viewer.signedOut} />}
            <SightProvider sight={scope.ok ? sightOf(scope.value) : undefined}>
              <ActionsProvider actions={readOnly ? null : { ...actions }}>
                <LateOutcomes>
                  <main className="flex min-h-0 flex-1 flex-col overflow-auto">{children}</main>
                </LateOutcomes>
              </ActionsProvider>
            </SightProvider>
          </PreferencesProvider>
        </Providers>
      </body>
    </html>
  );
}
