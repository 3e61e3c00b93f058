import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { NO_CLOUD } from "./test/support/no-cloud.ts";

/** By `--mode`: the tests that need a database server, and those that need a running Airflow. */
const NEEDING: Record<string, string> = { servers: "**/*.server.test.ts", airflow: "**/*.live.test.ts" };
const IGNORED = ["node_modules", ".next", ".airflow", ".cache", "dist"];

/** The contract suites are short files that take longest. Started last, they would leave the other cores idle. */
class ContractsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (moduleId.includes("/test/contract/") ? 0 : 1);
    return files.toSorted((a, b) => rank(a) - rank(b) || a.moduleId.localeCompare(b.moduleId));
  }
}

export default defineConfig(({ mode }) => ({
  resolve: {
    alias: { "@": import.meta.dirname, "server-only": `${import.meta.dirname}/scripts/server-only.ts` },
  },
  test: {
    include: [NEEDING[mode] ?? "**/*.test.ts"],
    exclude: NEEDING[mode] ? IGNORED : [...IGNORED, ...Object.values(NEEDING)],
    globalSetup: "scripts/bundle.ts",
    sequence: { sequencer: ContractsFirst },
    // A zone far from UTC, so that a time read as local shows up as a failure.
    env: { TZ: "Asia/Seoul", ...NO_CLOUD },
    // A new process for each file would add a fifth to the run.
    ...(!NEEDING[mode] && { maxWorkers: "100%", isolate: false, unstubEnvs: true, restoreMocks: true }),
    testTimeout: 60_000,
    hookTimeout: 300_000,
  },
}));
