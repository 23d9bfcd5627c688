import { readdirSync, readFileSync } from "node:fs";
import { availableParallelism, tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

function filesWithMatrices(): string[] {
  const tests = readdirSync("test", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".test.ts"));
  return tests.map((path) => `test/${path}`).filter((path) => readFileSync(path, "utf8").includes("/exhaustive.ts"));
}

function filesOf(mode: string): string[] {
  if (mode === "exhaustive") return filesWithMatrices();
  // The cluster's tests need redis-server.
  return mode === "cluster" ? ["test/cluster/*.test.ts"] : ["test/**/*.test.ts", "!test/cluster/**"];
}

export default defineConfig(({ mode }) => ({
  test: {
    include: filesOf(mode),
    env: {
      TEST_EXHAUSTIVE: String(mode === "exhaustive"),
      XDG_CONFIG_HOME: join(tmpdir(), `milepost-test-home-${userInfo().uid}`, ".config"),
    },
    // Most tests wait for a process of their own, so no core need be kept free.
    maxWorkers: mode === "cluster" ? 1 : availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
