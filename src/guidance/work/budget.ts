/** The model names and prices the items. Code adds them up, and holds the sum to the user's limit. */
import { formatNumber, parseAmount } from "../../checks/amount.ts";
import { labelKind } from "../../checks/totals/labels.ts";
import { checkTotals } from "../../checks/totals/table.ts";
import { isText } from "../files.ts";
import { GiveUp, LARGER_MODEL } from "../procedure.ts";
import { choose } from "../questions.ts";
import { save } from "./save.ts";
import { type Do, heat, questionOn, type Task, TRIES } from "./task.ts";
import { materialOf, write } from "./write.ts";

const SYSTEM = "You estimate costs realistically.";
const INSTRUCTION = "List the main items, each on a line with a colon and its whole cost. Leave out the total.";
const GRAMMAR = String.raw`root ::= item ("\n-" item){1,11} "\n"{0,2}
item ::= " " [^|:\n\[* ] [^|:\n\[]{1,60} ": " (sign number | number " "? (sign | [A-Z]{3})) " "{0,2}
sign ::= [$€£¥₹]
number ::= [0-9]{1,7} ([.,] [0-9]{2,3}){0,3}
`;

/** Three digits after a last point are thousands, as in "1.200 €". */
const amountIn = (text: string) => parseAmount(text, /\.\d{3}(?!\d)/.test(text) ? "," : ".");

async function limitOf(task: Task, material: string[]): Promise<number> {
  const figures = [...new Set(task.request.match(/\d[\d.,]*\d/g))];
  if (figures.length === 0) return Infinity;
  const text = questionOn(
    task,
    material,
    'What is the most that the request allows to be spent in all? Give it, or "none".',
  );
  const limit = await choose(task.session, { system: SYSTEM, text, opening: "Spending limit:" }, ["none", ...figures]);
  return amountIn(limit ?? "")?.value ?? Infinity;
}

const sumOf = (items: { value: number }[]) => Number(items.reduce((sum, { value }) => sum + value, 0).toFixed(2));

/** A model may end with a total of its own, rightly added or not. */
function itemsOf(list: string) {
  const lines = list.split("\n").flatMap((line) => {
    const [, name, cost = ""] = /^- (.+): (.+)$/.exec(line) ?? [];
    const amount = amountIn(cost);
    return name && amount && ["item", "named"].includes(labelKind(name)) ? [{ name, ...amount }] : [];
  });
  const isSubtotal = ({ name, value }: (typeof lines)[number], at: number) =>
    labelKind(name) === "named" && lines.slice(0, at).some((_, from) => sumOf(lines.slice(from, at)) === value);
  const items = lines.filter((line, at) => !isSubtotal(line, at));
  const [above, last] = [items.slice(0, -1), items.at(-1)];
  if (!last || above.length < 2) return items;
  const readsAsTotal = labelKind(last.name) === "named" && above.every(({ value }) => value < last.value);
  return readsAsTotal || last.value === sumOf(above) ? above : items;
}

export const budget: Do = async (task) => {
  if (!isText(task.output)) return write(task);
  const { material, note } = materialOf(task);
  const limit = await limitOf(task, material);
  const instruction = task.language ? `${INSTRUCTION} Write in ${task.language}.` : INSTRUCTION;
  let { fault } = task;
  for (let tries = 0; tries < TRIES; tries++) {
    const text = questionOn(task, material, instruction, fault);
    const question = { system: SYSTEM, text, opening: "-", grammar: GRAMMAR, maxTokens: 400 };
    const answer = await task.session.ask({ ...question, temperature: heat(fault) || 0.2 });
    const items = answer.cutOff ? [] : itemsOf(`-${answer.text}`);
    const [sign = "", ...otherSigns] = new Set(items.map(({ currency }) => currency));
    const money = (value: number) => `${sign}${sign.length > 1 ? " " : ""}${formatNumber(value)}`;
    const total = sumOf(items);
    if (total > 0 && total <= limit && otherSigns.length === 0) {
      const table = (numbered: boolean) => {
        const rows = items.map(
          ({ name, value }, at) => `| ${numbered ? `${at + 1}. ` : ""}${name} | ${money(value)} |`,
        );
        return [`| | ${sign} |`, "|---|---:|", ...rows, `| **Total** | **${money(total)}** |`].join("\n");
      };
      // An item that happens to equal the sum of those above it would read as a subtotal.
      await save(task, table(checkTotals(table(false)).some(({ adds }) => !adds)));
      return `${items.length} items, which code added up to ${money(total)}.${note}`;
    }
    fault =
      total > limit
        ? `Its items came to ${total}, and the limit is ${limit}. Spend less.`
        : "It was no list of costs in one currency.";
  }
  throw new GiveUp(`The model could not make a budget. ${fault} ${LARGER_MODEL}`);
};
