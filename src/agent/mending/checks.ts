import type { CheckKind } from "../../checks/check.ts";
import { checkProblem } from "../../checks/run.ts";
import { simpleSchema } from "../../tools/tool.ts";
import { type Fields, isBlank, isFields, without } from "./written.ts";

const isFiller = (value: unknown) => isBlank(value) || value === 0 || value === false;

/**
 * A check without the fields that a model filled in with nothing, and with the only output as its path if it has none.
 * Undefined if it was left so blank that it asks nothing. A check that is valid stays as it is, and one with a real
 * value in a field of another kind is left to be refused: dropping that value would weaken it.
 */
export function mendCheck(check: unknown, outputs: unknown[], kinds: CheckKind[]): unknown {
  const kind = isFields(check) && kinds.find((each) => each.kind === check.kind);
  if (!isFields(check) || !kind) return check;
  const isValid = (fields: Fields) => checkProblem({ ...fields, kind: kind.kind }, kinds) === undefined;
  // An output may not be empty, so nothing at all cannot be its limit.
  const isUnmeetable = kind.allowsNothing?.(check) && outputs.includes(check.path);
  if (isValid(check) && !isUnmeetable) return check;

  const own = Object.keys(simpleSchema(kind.fields).properties ?? {});
  const isOnOutput = own.includes("path") && !kind.baseline && isBlank(check.path) && outputs.length === 1;
  const path = isOnOutput ? { path: outputs[0] } : {};
  const lean = { ...without(check, isFiller), ...path };
  const withOwn = { ...without(check, (value, name) => isFiller(value) && !own.includes(name)), ...path };
  const mended = [lean, withOwn].find(isValid);
  if (mended) return mended;
  const leftBlank = own.some((name) => name !== "path" && name in check && isBlank(check[name]));
  const asksNothing = Object.keys(lean).every((name) => name === "kind" || name === "path");
  return leftBlank && asksNothing ? undefined : withOwn;
}
