import type { NextConfig } from "next";

export default {
  agentRules: false,
  output: "standalone",
  outputFileTracingRoot: import.meta.dirname,
  // Images are not resized, and no source is read.
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**", "features/**"] },
  poweredByHeader: false,
  // Loading every route at once would hold up the first page.
  experimental: { preloadEntriesOnStart: false },
  images: { unoptimized: true },
  // `npm test` checks types; doing it here too would slow every first start.
  typescript: { ignoreBuildErrors: true },
} satisfies NextConfig;
