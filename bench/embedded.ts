import { parseArgs } from "node:util";
import { messageOf, UsageError } from "../src/errors.ts";
import { locate } from "../src/model/local/get/locate.ts";
import { threadsSetting, usableCores } from "../src/model/local/machine.ts";
import { busy } from "./embedded/busy.ts";
import { generation } from "./embedded/generation.ts";
import { launch } from "./embedded/launch.ts";

/** The embedded model's speed beside llama.cpp's own benchmark: `npm run bench:embedded -- [NAME] [--only ROW]`. */

const ROWS = Object.entries({ generation, busy, launch });

try {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string" } } });
  const rows = ROWS.filter(([row]) => row === (values.only ?? row));
  if (rows.length === 0) throw new UsageError(`--only takes one of ${ROWS.map(([row]) => row).join(", ")}.`);
  const [name = "HuggingFaceTB/SmolLM3-3B"] = positionals;
  const { path } = await locate(name, { env: process.env });
  const subject = { name, file: path, threads: threadsSetting(process.env) ?? usableCores() };
  console.log(`${name}, ${subject.threads} threads`);
  for (const [, measure] of rows) console.log((await measure(subject)).join("\n"));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
