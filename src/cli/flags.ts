import { type Command, Option } from "commander";
import { dashed, FIELD_NAMES, FIELDS, type Field, type FieldName } from "./settings/fields.ts";

function optionFor(name: FieldName): Option {
  const { kind, help, short, list }: Field = FIELDS[name];
  if (name === "sandbox") return new Option("--no-sandbox", help);
  const value = list ? kind.placeholder?.replace(">", "...>") : kind.placeholder;
  return new Option([short && `${short},`, `--${dashed(name)}`, value].filter(Boolean).join(" "), help);
}

/** For every command on a run. */
export function withPlace(command: Command): Command {
  return command
    .option("-w, --workspace <dir>", "the workspace (default: the current folder)")
    .addOption(optionFor("stateDir"));
}

/** For the commands that use a model. */
export function withSettings(command: Command, except: FieldName[] = []): Command {
  withPlace(command);
  for (const name of FIELD_NAMES.filter((each) => each !== "stateDir" && !except.includes(each))) {
    command.addOption(optionFor(name));
    const { offHelp }: Field = FIELDS[name];
    if (offHelp) command.option(`--no-${dashed(name)}`, offHelp);
  }
  return command;
}
