import { expect, test } from "vitest";
import { isTestFile } from "../../src/text/test-files.ts";

test("tests are told from other files", () => {
  const tests = ["test/a.js", "a.test.tsx", "pkg/a_test.go", "test_a.py", "src/ATest.java", "App.Tests/A.cs"];
  const others = ["src/latest.ts", "contest/a.py", "docs/api-spec.md", "src/testimonial.js"];
  expect([...tests, ...others].filter(isTestFile)).toEqual(tests);
});
