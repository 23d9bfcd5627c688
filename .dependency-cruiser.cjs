/** What each folder of src/ may import, besides itself, `system/`, `text/` and `errors.ts`. */
const layers = {
  system: [],
  text: [],
  model: [],
  plan: [],
  workspace: [],
  documents: [],
  tools: ["model", "workspace", "documents"],
  checks: ["plan", "workspace", "documents"],
  journal: ["model", "plan"],
  records: ["journal", "model", "plan"],
  loop: ["journal", "model", "tools"],
  guidance: ["checks", "journal", "loop", "model", "plan", "tools"],
  engine: ["checks", "documents", "guidance", "journal", "loop", "model", "plan", "records", "tools", "workspace"],
  library: ["checks", "documents", "engine", "journal", "model", "plan", "tools"],
  viewer: ["checks", "documents", "journal", "model", "plan", "records", "workspace"],
  eval: ["model", "workspace"],
};

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    ...Object.entries(layers).map(([layer, allowed]) => ({
      name: `${layer}-imports-one-way`,
      severity: "error",
      from: { path: `^src/${layer}/` },
      to: { path: "^src/", pathNot: `^src/(errors\\.ts$|(${[layer, "system", "text", ...allowed].join("|")})/)` },
    })),
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
