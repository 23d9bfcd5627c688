/** What only `local:` models, `--queue`, the drawing of pictures, Bedrock and a cloud's stored credentials load. */
const LEFT_OUT = [
  "@ai-sdk/amazon-bedrock",
  "@aws-sdk/credential-provider-ini",
  "google-auth-library",
  "node-llama-cpp",
  "bullmq",
  "ioredis",
  "@napi-rs/canvas",
];

/**
 * The manifest of the slim package. It makes these optional peers, which no package manager installs unasked.
 * `--omit=optional` cannot do that job: it drops ripgrep's binary too, and `npm install -g` ignores it.
 */
export function slimManifest({ scripts: _, dependencies, ...rest }) {
  return {
    ...rest,
    dependencies: Object.fromEntries(Object.entries(dependencies).filter(([name]) => !LEFT_OUT.includes(name))),
    peerDependencies: Object.fromEntries(LEFT_OUT.map((name) => [name, dependencies[name]])),
    peerDependenciesMeta: Object.fromEntries(LEFT_OUT.map((name) => [name, { optional: true }])),
  };
}
