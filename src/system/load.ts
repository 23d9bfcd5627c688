import { createRequire } from "node:module";

/** Loads a heavy package at its first use, where the caller cannot wait for `import()`. */
export function load<Module>(name: string): Module {
  return createRequire(import.meta.url)(name);
}
