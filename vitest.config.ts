import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    testTimeout: 120_000,
    coverage: {
      include: ["static/src/fold/**"],
      reporter: ["text"],
      thresholds: { 100: true },
    },
  },
});
