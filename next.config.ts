import type { NextConfig } from "next";

export default {
  agentRules: false,
  poweredByHeader: false,
  // Loading every route at once would hold up the first page.
  experimental: { preloadEntriesOnStart: false },
  images: { unoptimized: true },
  // `npm test` checks types; doing it here too would slow every first start.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
