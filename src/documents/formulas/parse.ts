/** A spreadsheet's formula, in the English syntax that XLSX files store, as a tree. */
import { type Area, areaOf, columnIndex, columnName, LAST_COLUMN } from "../cells.ts";
import { CellError, Uncalculable, type Value } from "./values.ts";

export type Formula =
  | { kind: "value"; value: Value }
  | { kind: "reference"; sheet: string | undefined; area: Area }
  | { kind: "name"; name: string }
  | { kind: "call"; name: string; args: Formula[] }
  | { kind: "operation"; operator: string; args: Formula[] };

/** No spreadsheet program would take the formula. */
export class BadFormula extends Error {}

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d{1,7}`;
const AREA = String.raw`(?:${CELL}(?::${CELL})?|\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+)(?![\p{L}\d_(!.])`;
const TOKEN = new RegExp(
  [
    String.raw`(?<space>\s+)|"(?<text>(?:[^"]|"")*)"`,
    String.raw`(?:(?<sheet>'(?:[^']|'')+'|[\p{L}\p{M}\d_.]+)!)?(?:(?<area>${AREA})|(?<error>#(?:N/A|[A-Z/\d]+[!?])))`,
    String.raw`(?<number>(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)`,
    String.raw`(?<name>[\p{L}_][\p{L}\p{M}\d_.]*)(?<call>\()?`,
    "(?<sign><>|<=|>=|.)",
  ].join("|"),
  "gisu",
);

/** From the loosest to the tightest. */
const OPERATORS = [["=", "<>", "<", ">", "<=", ">="], ["&"], ["+", "-"], ["*", "/"], ["^"]];

/** Signs of what spreadsheets know and this parser does not. */
const BEYOND: Record<string, string> = {
  "[": "a reference to a table or another workbook",
  "{": "an array constant",
  ":": "a range between sheets or results",
  "!": "a name on another sheet",
  "#": "a spilled range",
  "@": "an implicit intersection",
};

type Token = Partial<Record<string, string>>;

function tokensOf(source: string): Token[] {
  const tokens: Token[] = [...source.matchAll(TOKEN)].map(({ groups }) => groups ?? {});
  const beyond = tokens.map(({ sign = "" }) => BEYOND[sign]).find(Boolean);
  if (beyond) throw new Uncalculable(beyond);
  if (tokens.some(({ sheet }) => /[[:]/.test(sheet ?? ""))) throw new Uncalculable("a reference to another workbook");
  return tokens.filter(({ space }) => space === undefined);
}

function leaf({ text, sheet, area, error, number, name }: Token): Formula | undefined {
  if (text !== undefined) return { kind: "value", value: text.replaceAll('""', '"') };
  if (error) return { kind: "value", value: new CellError(error.toUpperCase()) };
  if (number) return { kind: "value", value: Number(number) };
  if (area) return { kind: "reference", sheet: sheet?.replace(/^'|'$/g, "").replaceAll("''", "'"), area: areaOf(area) };
  if (!name) return undefined;
  return /^(true|false)$/i.test(name) ? { kind: "value", value: /^t/i.test(name) } : { kind: "name", name };
}

/** `source` has no leading "=". Throws a `BadFormula`, or an `Uncalculable` for syntax that is valid but not known here. */
export function parseFormula(source: string): Formula {
  const tokens = tokensOf(source);
  let at = 0;
  const take = (...signs: string[]) => (signs.includes(tokens[at]?.sign ?? "") ? tokens[at++]?.sign : undefined);
  const unexpected = () => {
    const found = Object.values(tokens[at] ?? {}).find(Boolean);
    const hint = found === ";" ? " (part arguments with commas)" : "";
    return new BadFormula(found ? `"${found}" is out of place${hint}` : "it ends too early");
  };

  function list(): Formula[] {
    const args: Formula[] = [];
    if (take(")")) return args;
    do args.push([",", ")"].includes(tokens[at]?.sign ?? "") ? { kind: "value", value: null } : binary(0));
    while (take(","));
    if (!take(")")) throw unexpected();
    return args;
  }

  function operand(): Formula {
    const sign = take("-", "+");
    if (sign) return sign === "+" ? operand() : { kind: "operation", operator: "-", args: [ZERO, operand()] };
    const token = tokens[at] ?? {};
    if (token.sign !== "(" && !leaf(token)) throw unexpected();
    at++;
    let formula = token.call ? call(token.name ?? "") : (leaf(token) ?? group());
    while (take("%")) formula = { kind: "operation", operator: "%", args: [formula, ZERO] };
    return formula;
  }

  const call = (name: string): Formula => ({
    kind: "call",
    name: name.replace(/^(_xl\w+\.)+/i, "").toUpperCase(),
    args: list(),
  });

  function group(): Formula {
    const [only, ...others] = list();
    if (!only) throw new BadFormula("it has empty brackets");
    if (others.length > 0) throw new Uncalculable("a union of ranges");
    return only;
  }

  function binary(level: number): Formula {
    const operators = OPERATORS[level];
    if (!operators) return operand();
    let left = binary(level + 1);
    for (let operator = take(...operators); operator; operator = take(...operators)) {
      left = { kind: "operation", operator, args: [left, binary(level + 1)] };
    }
    return left;
  }

  const formula = binary(0);
  if (at < tokens.length) throw unexpected();
  return formula;
}

const ZERO: Formula = { kind: "value", value: 0 };

/** A formula and all that it is made of. */
export function partsOf(formula: Formula): Formula[] {
  return [formula, ...("args" in formula ? formula.args.flatMap(partsOf) : [])];
}

/** The formula as it reads when it is copied so many rows down and columns to the right. */
export function moved(source: string, rows: number, columns: number): string {
  const move = (area: string) =>
    area.replace(/(\$?)([A-Z]+|\d+)/gi, (whole, fixed, part) => {
      if (fixed) return whole;
      if (/\d/.test(part)) return String(Number(part) + rows);
      return columnName(Math.max(0, Math.min(LAST_COLUMN, columnIndex(part.toUpperCase()) + columns)));
    });
  return rewritten(source, ({ area }, whole) => (area ? whole.slice(0, -area.length) + move(area) : whole));
}

/** Functions that fetch an address or start a program when the workbook is opened. */
const OUTSIDE = /^(_xl\w+\.)*(WEBSERVICE|IMAGE|DDE|RTD|CALL|REGISTER(\.ID)?|EXEC|IMPORT(DATA|FEED|HTML|RANGE|XML))$/i;

/** Whether a spreadsheet would fetch something or start a program for it. "|" is the sign of a link to a program. */
export function reachesOutside(source: string): boolean {
  const tokens: Token[] = [...source.matchAll(TOKEN)].map(({ groups }) => groups ?? {});
  return tokens.some(({ name = "", call, sign }, at) => {
    const isCalled = call !== undefined || (tokens[at + 1]?.space !== undefined && tokens[at + 2]?.sign === "(");
    return sign === "|" || (isCalled && OUTSIDE.test(name));
  });
}

/** The formula with each function's name as `rename` gives it. */
export function withFunctions(source: string, rename: (name: string) => string): string {
  return rewritten(source, ({ name, call }, whole) => (name && call ? `${rename(name)}(` : whole));
}

function rewritten(source: string, rewrite: (token: Token, whole: string) => string): string {
  return [...source.matchAll(TOKEN)].map((match) => rewrite(match.groups ?? {}, match[0])).join("");
}
