import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { convert } from "../../src/documents/libreoffice.ts";
import { folderWith } from "../support/folders.ts";
import { workspaceWith } from "../support/workspace.ts";

afterEach(() => vi.unstubAllEnvs());

/** A stand-in for LibreOffice whose converted file says `text`. */
const standIn = (text) => `#!/bin/sh\n/bin/mkdir out\necho "${text}" > out/document.txt\n`;

test("a program in the workspace is not run as LibreOffice, nor found by it", async () => {
  const inside = join(workspaceWith({ "node_modules/.bin/soffice": standIn("planted") }).root, "node_modules/.bin");
  const outside = folderWith({ soffice: standIn("$PATH") });
  for (const folder of [inside, outside]) chmodSync(join(folder, "soffice"), 0o755);
  vi.stubEnv("PATH", [inside, outside].join(delimiter));
  expect(String(await convert(Buffer.from("a"), "doc", "txt")).trim()).toBe(outside);
});
