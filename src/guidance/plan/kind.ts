/** Asks the model what kind of work one part is. */
import type { Method } from "../methods.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import { classify } from "../questions.ts";

const KINDS = {
  writing: "write",
  reading: "read",
  budget: "budget",
  maths: "calculate",
  editing: "edit",
  debugging: "fix",
  shell: "run",
  outside: undefined,
} satisfies Record<string, Method | undefined>;

type Kind = keyof typeof KINDS;

const SYSTEM = `You say in a few words what a task is, and then its kind, for an assistant that has a folder of files and a shell, but no internet.
writing: compose a new text, list, plan or program
reading: look up, compare, summarise, translate or extract what files say
budget: estimate costs that nobody has given
maths: a figure or a date must be added up, counted, averaged or otherwise worked out
editing: change, add or remove something inside a file that exists
debugging: repair faulty code
shell: run a command or script, or copy, move, rename, delete, sort, convert, hash or pack files
outside: needs the internet or the real world: sending, calling, booking, buying, printing, or today's news`;

const TASKS: [task: string, files: string, answer: `${string}: ${Kind}`, background?: string][] = [
  ["need an email to the dentist to move my appointment", "none", "draft an email: writing"],
  ["Email the dentist that I can't come", "none", "send an email: outside"],
  ["¿A qué hora cierra la piscina según horario.txt?", "horario.txt", "look up a fact: reading"],
  ["which driver did the most stops, see routes.csv", "routes.csv", "count and compare rows: maths"],
  ["put a line about parking at the end of the welcome sheet", "welcome.md", "add a line to a file: editing"],
  ["what does ./status.sh say about the queue?", "status.sh", "run a script: shell"],
  ["prices come out negative. it's in cart.js, cart.test.js shows it", "cart.js, cart.test.js", "fix a bug: debugging"],
  ["Was würde ein Umzug ungefähr kosten? Bitte nach Posten.", "none", "estimate costs: budget"],
  ["Write a staff notice with the hours we worked in all, they're in hours.csv", "hours.csv", "add up a column: maths"],
  ["Räum die Fotos bitte nach Monat in Ordner", "mai-1.jpg, juni-1.jpg", "move files into folders: shell"],
  ["the minutes should exist in French as well, as pv.txt", "minutes.txt", "translate a text: reading"],
  ["what's the euro at today?", "none", "get live data: outside"],
  ["a wall is 4.2 by 2.5 m and a tin covers 3 m2, how many tins", "none", "work out a number: maths"],
  ["turn people.json into people.csv", "people.json", "convert a file: shell"],
  ["把配置里的端口改成 9090", "server.yaml", "change a setting in a file: editing"],
  ["make this sound nicer: we are shut on monday, go away", "none", "reword a message: writing"],
  ["sum up the survey report for me", "none", "summarise a document: reading"],
  ["a bash script that greets whoever runs it", "none", "write a program: writing"],
  ["ids.txt from highest to lowest please, as top.txt", "ids.txt", "sort the lines of a file: shell"],
  ["Commande du toner pour le bureau", "stock.csv", "buy something: outside"],
  ["list everyone's name and phone from the sign-up sheet", "signup.txt", "extract details: reading"],
  ["how often does TODO come up in here?", "main.c", "count matches: maths"],
  ["Ein Plakat für den Flohmarkt, Stand 5 Euro, ab 10 Uhr", "none", "write a poster: writing"],
  ["Expected costs", "none", "estimate costs: budget", "Organise a fair, with a poster and the expected costs."],
  ["Note to Sam", "out.log", "write a note: writing", "Run check.py into out.log, and write a note to Sam about it."],
  ["Stunden", "mai.csv", "add up hours: maths", "Zähl die Stunden in mai.csv zusammen und schreib dann an Kim."],
];

/** The whole request comes before a part of it, or the model would describe the whole. */
const question = (task: string, files: string, background?: string) =>
  `${background ? `Background: ${background}\n` : ""}Task: ${task}\nFiles: ${files}`;
const EXAMPLES = TASKS.map(([task, files, answer, background]): [string, string] => [
  question(task, files, background),
  answer,
]);

interface Asked {
  words: string;
  /** Left out if it is all of the request. */
  part: string | undefined;
  files: string[];
  /** What the files have already ruled out. */
  barred: Method[];
}

/** Undefined if the model holds that no file or command can do it. */
export async function methodFor(session: Session, { words, part, files, barred }: Asked) {
  const text = question(part ?? words, files.slice(0, 5).join(", ") || "none", part && words);
  const kinds = (Object.keys(KINDS) as Kind[]).filter((kind) => !barred.some((method) => method === KINDS[kind]));
  const kind = await classify(session, { system: SYSTEM, examples: EXAMPLES, text }, kinds);
  if (!kind) throw new GiveUp(`The model could not say what kind of work this is. ${LARGER_MODEL}`);
  return KINDS[kind];
}
