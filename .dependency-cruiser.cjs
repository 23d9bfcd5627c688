/** What each folder of src/ may import, besides itself, `system/`, `text/` and `errors.ts`. */
const layers = {
  system: [],
  text: [],
  model: [],
  plan: [],
  workspace: [],
  documents: [],
  settings: ["model"],
  render: ["checks", "documents"],
  tools: ["documents", "model", "render", "workspace"],
  checks: ["documents", "plan", "workspace"],
  journal: ["model", "plan", "settings"],
  records: ["changes", "checks", "documents", "journal", "model", "plan", "settings"],
  branch: ["journal", "workspace"],
  changes: ["journal", "plan", "workspace"],
  loop: ["journal", "model", "tools", "workspace"],
  acp: ["changes", "journal", "loop", "model", "plan", "settings", "tools", "workspace"],
  guidance: ["checks", "journal", "loop", "model", "plan", "tools", "verify"],
  verify: ["changes", "checks", "documents", "journal", "plan", "workspace"],
  workers: ["guidance", "journal", "loop", "model", "tools", "verify", "workspace"],
  eval: ["model", "workspace"],
};
const basics = [
  "acp",
  "changes",
  "checks",
  "documents",
  "journal",
  "model",
  "plan",
  "records",
  "settings",
  "tools",
  "workspace",
];
layers.agent = [...basics, "guidance", "loop", "verify", "workers"];
layers.runs = [...layers.agent, "agent", "branch"];
layers.library = [...basics, "runs"];
layers.viewer = [...basics, "runs"];
layers.cli = [...basics, "eval", "render", "runs", "viewer"];

/** The folders that others enter by one file. */
const doors = { runs: "index", guidance: "guide", render: "render" };

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    ...Object.entries(layers).map(([layer, allowed]) => ({
      name: `${layer}-imports-one-way`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: "^src/", pathNot: `^src/(errors\\.ts$|(${[layer, "system", "text", ...allowed].join("|")})/)` },
    })),
    ...Object.entries(doors).map(([folder, door]) => ({
      name: `${folder}-has-one-door`,
      severity: "error",
      from: { path: "^src/", pathNot: `^src/${folder}/` },
      to: { path: `^src/${folder}/`, pathNot: `^src/${folder}/${door}\\.ts$` },
    })),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
