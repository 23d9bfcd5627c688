import { defineConfig, type UserConfig } from "tsdown";

const forNode = {
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  // What a hosted run loads before its first request is bundled: that halves the time to start.
  deps: {
    alwaysBundle: [/^@ai-sdk\/(?!amazon-bedrock)/, /^eventsource-parser/, /^zod/, "commander"],
    onlyBundle: false,
  },
} satisfies UserConfig;

/** Importing one of Node's modules runs all of its getters, which load streams, workers and more that no run needs. */
const plainBuiltins = {
  name: "plain-builtins",
  renderChunk: (code: string) =>
    code.replace(/^import (\w+)?,? ?(\{[^}]*\})? ?from ("node:[\w/]+");$/gm, (_, whole, named, name) =>
      [whole, named?.replaceAll(" as ", ": ")]
        .flatMap((binding) => (binding ? `const ${binding} = process.getBuiltinModule(${name});` : []))
        .join(" "),
    ),
};

const program = defineConfig({
  ...forNode,
  plugins: [plainBuiltins],
  entry: { milepost: "src/cli/launch.ts", main: "src/cli/main.ts" },
  // With their licence. The rest of pdfjs-dist is large, and unpdf holds what is needed of it.
  copy: [
    { from: "node_modules/pdfjs-dist/cmaps/*", to: "dist/cmaps" },
    { from: "node_modules/pdfjs-dist/standard_fonts/*{Foxit,FOXIT}*", to: "dist/fonts" },
    // These two are bundled, and not installed: whole, they would add 17 MB.
    { from: "node_modules/@agentclientprotocol/sdk/LICENSE", to: "dist/licenses/agentclientprotocol-sdk" },
    { from: "node_modules/@modelcontextprotocol/server/LICENSE", to: "dist/licenses/modelcontextprotocol-server" },
  ],
  outputOptions: {
    // One file loads faster than many. main.ts stays out: it awaits chunks that import this one.
    codeSplitting: { groups: [{ name: "core", tags: ["$initial"], test: (id) => !/cli.(main|launch)\.ts$/.test(id) }] },
  },
});

const library = defineConfig({
  ...forNode,
  entry: { index: "src/index.ts" },
  outputOptions: { chunkFileNames: "library/[name]-[hash].js" },
  // zod keeps its settings in a global, and our copy must neither change nor follow those of the user's.
  define: { "globalThis.__zod_globalConfig": "{}" },
});

/** The library's types. Oxc writes them without checking any, so each export that they reach states its type. */
const types = defineConfig({
  entry: { index: "src/index.ts" },
  platform: "node",
  fixedExtension: false,
  dts: { oxc: true, emitDtsOnly: true },
});

/** The script and styles of `milepost view`, which the viewer puts inside its page. */
const page = defineConfig({
  entry: { page: "src/viewer/page/main.tsx" },
  outDir: "dist/page",
  platform: "browser",
  target: "es2022",
  minify: true,
  dts: false,
  deps: { onlyBundle: false },
  copy: "src/viewer/page/*.css",
  banner: "/*! Holds Preact (MIT, (c) Jason Miller), and dagre and graphlib (MIT, (c) Chris Pettitt). */",
});

export default [program, library, types, page];
