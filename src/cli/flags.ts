import type { Command } from "commander";
import { dashed, SETTING_LIST, type Setting } from "../settings/list.ts";

function addFlags(command: Command, { name, kind, help, offHelp, short, list, default: preset }: Setting): void {
  const value = list ? kind.placeholder?.replace(">", "...>") : kind.placeholder;
  const flag = [short && `${short},`, `--${dashed(name)}`, value].filter(Boolean).join(" ");
  if (help) command.option(flag, value && preset ? `${help} (default: ${preset})` : help);
  if (offHelp) command.option(`--no-${dashed(name)}`, offHelp);
}

const isPlace = ({ name }: Setting) => name === "stateDir";

/** For every command on a run. */
export function withPlace(command: Command): Command {
  command.option("-w, --workspace <dir>", "the workspace (default: the current folder)");
  for (const setting of SETTING_LIST.filter(isPlace)) addFlags(command, setting);
  return command;
}

/** For the commands that use a model. */
export function withSettings(command: Command, except: Setting["name"][] = []): Command {
  withPlace(command);
  for (const setting of SETTING_LIST)
    if (!isPlace(setting) && !except.includes(setting.name)) addFlags(command, setting);
  return command;
}
