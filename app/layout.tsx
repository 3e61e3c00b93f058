import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import { Header } from "@/components/shell/header";
import { Providers } from "@/components/shell/providers";
import { SessionWatch } from "@/components/shell/session-watch";
import { LateOutcomes } from "@/components/trigger/late-outcome";
import { ActionsProvider } from "@/components/ui/actions";
import { InstanceProvider } from "@/components/ui/instance";
import { PreferencesProvider } from "@/components/ui/preferences";
import { SightProvider } from "@/components/xcom/scope";
import { requestContext } from "@/features/api/server";
import { sightOf } from "@/features/auth/sight";
import { readPreferences } from "@/features/preferences/read";
import { hasExamples } from "@/features/trigger/examples";
import { attempt } from "@/lib/errors";
import * as actions from "./actions";
import "./globals.css";

export async function generateMetadata(): Promise<Metadata> {
  await connection();
  const title = [requestContext().settings.name, "XCom Browser"].filter(Boolean).join(" · ");
  // The template takes any %s in a name for its own.
  return { title: { default: title, template: `%s · ${title.replaceAll("%s", "% s")}` }, icons: "/icon.svg" };
}

export default async function RootLayout({ children }: { children: ReactNode }) {
  const preferences = await readPreferences();
  const { settings, viewer, source } = requestContext();
  const { demo, readOnly, signIn, name, others = [] } = settings;
  const scope = await attempt(() => viewer.scope([]));
  return (
    <html lang="en" data-theme={preferences.theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="flex h-dvh flex-col">
        <Providers>
          <PreferencesProvider initial={preferences}>
            <InstanceProvider instance={{ name, counts: !!source.fast.count }}>
              <Header
                hasExamples={demo || (scope.ok && (await hasExamples(requestContext())))}
                others={viewer.signedOut ? [] : others}
                demo={demo}
                readOnly={readOnly}
                user={viewer.name}
                signedOut={!!viewer.signedOut}
              />
              {signIn && <SessionWatch signedIn={!viewer.signedOut} />}
              <SightProvider sight={scope.ok ? sightOf(scope.value) : undefined}>
                <ActionsProvider actions={readOnly ? null : { ...actions }}>
                  <LateOutcomes>
                    <main className="flex min-h-0 flex-1 flex-col overflow-auto">{children}</main>
                  </LateOutcomes>
                </ActionsProvider>
              </SightProvider>
            </InstanceProvider>
          </PreferencesProvider>
        </Providers>
      </body>
    </html>
  );
}
