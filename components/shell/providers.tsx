"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { useState } from "react";

const newClient = () =>
  new QueryClient({
    defaultOptions: {
      queries: {
        // Nothing is kept once it has left the screen, so nothing stale or revealed can come back.
        gcTime: 0,
        staleTime: 2000,
        retry: false,
        retryOnMount: false,
        refetchOnWindowFocus: false,
        // Loopback answers without a network.
        networkMode: "always",
      },
    },
  });

export function Providers({ children }: { children: ReactNode }) {
  const [client] = useState(newClient);
  return (
    <NuqsAdapter>
      <QueryClientProvider client={client}>{children}</QueryClientProvider>
    </NuqsAdapter>
  );
}
