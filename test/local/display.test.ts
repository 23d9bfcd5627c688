import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { plainDisplay } from "../../src/cli/display/display.ts";

let lines = [];

beforeEach(() => {
  lines = [];
  vi.useFakeTimers();
  vi.spyOn(process.stderr, "write").mockImplementation((text) => lines.push(text.replace(/^[\d:]+ /, "").trim()));
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("a log shows life during a long step, but not during a question or after the end", async () => {
  const display = plainDisplay();
  const wait = () => vi.advanceTimersByTime(30_000);
  wait();
  display.onActivity({ type: "reading", conversation: "c", doneTokens: 128, totalTokens: 1200 });
  wait();
  display.onActivity({ type: "writing", conversation: "c", doneTokens: 40 });
  wait();
  await display.aside(async () => wait());
  display.close();
  wait();
  expect(lines).toEqual(["Still opening the model", "Still reading: 128 of 1,200 tokens", "Still writing: 40 tokens"]);
});

test("a log that has lines of its own gets no more", () => {
  const display = plainDisplay();
  for (const text of ["a", "b", "c"]) {
    vi.advanceTimersByTime(20_000);
    display.onProgress({ type: "notice", text });
  }
  display.close();
  expect(lines).toEqual(["a", "b", "c"]);
});
