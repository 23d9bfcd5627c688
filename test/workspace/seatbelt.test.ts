import { join } from "node:path";
import { expect, test } from "vitest";
import { seatbeltArguments } from "../../src/workspace/sandbox/seatbelt.ts";
import { folderWith } from "../support/folders.ts";

test("a Seatbelt profile puts deeper rules last, holds no path, and allows only loopback unless asked", () => {
  const cwd = join(folderWith({ 'a "b"/state/output/': "" }), 'a "b"');
  const [state, output] = [join(cwd, "state"), join(cwd, "state/output")];
  const spec = { cwd, network: false, readable: [output], writable: [cwd], hidden: [state] };
  const [, profile, ...parameters] = seatbeltArguments(spec);
  const ruleFor = (path) => {
    const name = /^-D(\w+)/.exec(parameters.find((each) => each.endsWith(`=${path}`)))[1];
    return profile.split("\n").findIndex((line) => line.includes(`(subpath (param "${name}"))`));
  };
  const rules = [cwd, state, output].map(ruleFor);
  expect(rules).toEqual(rules.toSorted((a, b) => a - b));
  expect(rules.map((index) => profile.split("\n")[index].split(" ")[0])).toEqual(["(allow", "(deny", "(allow"]);
  expect(profile).not.toContain(cwd);
  expect(profile.match(/ ip ".*"/g)).toEqual([' ip "localhost:*"', ' ip "localhost:*"']);
  expect(seatbeltArguments({ ...spec, network: true })[1]).toContain('(remote ip "*:*")');
});
