/** Each method's fixed prompt. A small model follows an example where it ignores a rule. */

import { fenced, paragraphs } from "../../text/markdown.ts";
import type { Question } from "../procedure.ts";

type Prompt = Pick<Question, "system" | "examples">;

const file = (path: string, text: string, language = "") => `${path}:\n${fenced(text, language)}`;

export const LIST_DETAILS = "Do not write it yet. Say how it is to be written, and copy each thing that it must say.";

export const DETAILS: Prompt = {
  system:
    "You copy from a request, in its own words, each name, fact, date, time, place, figure and wish that a text must mention.",
  examples: [
    [
      paragraphs(
        "Request:\nour choir (Vox Nova) sings 9 May at 7pm in the old mill, tickets 8 euros. a cheerful flyer please, 60 words, and ask people to bring cushions. flyer.txt",
        LIST_DETAILS,
      ),
      "How: cheerful, 60 words\nIt must say: Vox Nova; 9 May; 7pm; old mill; 8 euros; bring cushions",
    ],
    [
      paragraphs(
        "Request:\nWir ziehen am 2. Juli in die Ringstraße 4. Brauche eine Packliste und eine Karte an Tante Ida, mit Dank für die Kartons. Gruß von Ole, schön förmlich",
        "Now do only this part: Karte an Tante Ida",
        LIST_DETAILS,
      ),
      "How: förmlich\nIt must say: Tante Ida; 2. Juli; Ringstraße 4; Dank für die Kartons; Ole",
    ],
    [
      paragraphs(
        "Request:\nswim on Sunday at 9 from the north beach. need n.txt, a notice for the club, and s.txt telling Raj the same and asking him to bring the buoy, but nothing of the fees",
        "Now do only this part: Message (s.txt)",
        LIST_DETAILS,
      ),
      "How: nothing of the fees\nIt must say: Raj; swim; Sunday at 9; north beach; bring the buoy",
    ],
  ],
};

export const LIST_CHANGES = "Copy from the request each separate change that it asks for.";

export const CHANGES: Prompt = {
  system: "You copy from a request, in its own words, each separate change to a file that it asks for.",
  examples: [
    [
      paragraphs(
        "Request:\nhosts.conf bitte: retries auf 5, Host c dazu, und der Proxy kann weg. Sonst nichts",
        LIST_CHANGES,
      ),
      "Changes: retries auf 5; Host c dazu; der Proxy kann weg",
    ],
    [
      paragraphs("Request:\nthe shop moved, so menu.md should say Mill Lane now. leave the prices alone", LIST_CHANGES),
      "Changes: should say Mill Lane now",
    ],
  ],
};

export const onLine = (line: string, change: string) => `Line: ${line}\nWanted: ${change}`;

export const LINES: Prompt = {
  system: "You say what must be done to one line of a file: delete it, change it, leave it, or add a line beside it.",
  examples: [
    [onLine("Tue  yoga  18:00", "yoga is off this term"), "delete it"],
    [onLine("retries = 2", "retries auf 5"), "change it to: retries = 5"],
    [onLine("## Fruit", "pon kiwis en Fruit"), "add a line"],
    [onLine("Prices include tax.", "dont touch the prices"), "leave it"],
    [onLine("- Bo, 555 0177", "Ann has left, take her off, and add Cy"), "leave it"],
    [onLine("- Ann, 555 0101", "Ann has left, take her off"), "delete it"],
    [onLine("Tea .... 2.00", "tea is 2.40 now"), "change it to: Tea .... 2.40"],
  ],
};

export const WRITING: Prompt = {
  system:
    "You write what the user asks for, complete and ready to use, but no longer than it needs to be. Keep names, " +
    "dates and figures as the user wrote them, and make up no events. Leave no blanks to fill in, and add no remarks of your own.",
  examples: [
    [
      paragraphs(
        "Request:\nnote for Jo next door, away 4-6 Oct, can she feed the hens",
        "Mention: Jo; 4-6 Oct. Write in English.",
      ),
      fenced("Hi Jo,\n\nWe are away 4-6 Oct. Could you feed the hens while we are gone?\n\nMany thanks!", "text"),
    ],
  ],
};

export const withNotes = (notes: string) =>
  paragraphs(notes, "Now give the result. Use only what the files say, and miss nothing.");

export const READING: Prompt = {
  system:
    "You answer from the user's files. Give all that the request asks for, with its names and dates, and nothing else.",
  examples: [
    [
      paragraphs(
        file(
          "rota.txt",
          "Mon: Ola opens, Kit does the till.\nWed: Kit would have opened, but Ola does.\nThu: Kit locks up at 6.",
        ),
        "Request:\nI'm Kit, list only my duties in me.txt",
        `${withNotes("Going through them:\n- Mon: the till is Kit's.\n- Wed: Ola took it over.\n- Thu: locking up is Kit's.\n\nSo me.txt should have Monday and Thursday.")} Write in English.`,
      ),
      fenced("- Mon: the till\n- Thu: lock up at 6", "text"),
    ],
  ],
};

export const CONCLUDING: Prompt = {
  system: "You say whether, by a conclusion, the answer is known or unknown.",
  examples: [
    ["The pool closes at 8. Dogs are not allowed.", "known: closes at 8"],
    ["None of the entries mentions the sauna, so its price cannot be determined.", "unknown"],
    ["So only Ola and Kit have paid. The list does not say when.", "known: Ola and Kit"],
    ["Im Vertrag steht dazu nichts.", "unknown"],
    ["No tool is missing.", "known: none"],
    ["The minutes give no date for the fair.", "unknown"],
  ],
};

export const WANTED = ["only the result", "a text with the result in it"] as const;

export const WANTING: Prompt = {
  system: `Something is to be worked out. You say what the user then wants: ${WANTED.join(", or ")}.`,
  examples: [
    ["how much did the trip cost in all? into total.txt", WANTED[0]],
    ["Zähl die Spenden zusammen und schreib damit einen Dankesbrief", WANTED[1]],
    ["which shops sold over 40? list them for me", WANTED[0]],
    ["mail to the club with how many came, see gate.csv", WANTED[1]],
  ],
};

export const CODING: Prompt = {
  system:
    "You write short, correct programs and data files, with no packages. A value in an example is only an example.",
  examples: [
    [
      paragraphs("Request:\n`node shout.js hello` should print HELLO", "Give the contents of shout.js."),
      fenced("console.log(process.argv[2].toUpperCase());", "javascript"),
    ],
  ],
};

export const EDITING: Prompt = {
  system: "You edit files. Make the change that is asked for, and copy all other lines exactly, comments too.",
  examples: [
    [
      paragraphs(
        file("hosts.conf", "# lab machines\nproxy = old.lan\n# at most 9\nretries = 2\nhosts = a, b", "conf"),
        "Request:\nretries auf 5, Host c dazu, und der Proxy kann weg",
        "Give the whole of hosts.conf, changed.",
      ),
      fenced("# lab machines\n# at most 9\nretries = 5\nhosts = a, b, c", "conf"),
    ],
  ],
};

export const COMMANDS: Prompt = {
  system:
    "You give the usual bash command for what the user asks, to run in the current folder. There is no network. Give files to a program as its arguments.",
  examples: [
    [
      paragraphs("Files: a.log, b.log", "Request:\nline counts of the logs into n.txt", "Give the command."),
      fenced("wc -l a.log b.log > n.txt", "bash"),
    ],
    [
      paragraphs("Files: pics/a.jpeg, pics/b.jpeg", "Request:\nrenomme les photos en .jpg", "Give the command."),
      fenced('for f in pics/*.jpeg; do mv "$f" "pics/$(basename "$f" .jpeg).jpg"; done', "bash"),
    ],
    [
      paragraphs(
        "Files: a.mp3, b.mp3, x.bak",
        "Request:\nthe songs go to usb, and bin the backups",
        "Give the command.",
      ),
      fenced("mkdir -p usb\nmv *.mp3 usb/\nrm *.bak", "bash"),
    ],
  ],
};

export const PRINTED = ["the result", "only a message"] as const;

export const onPrinted = (request: string, path: string, command: string, printed: string) =>
  paragraphs(request, `\`${command}\` printed:\n${fenced(printed)}`, `Is that what the user wants in ${path}?`);

export const PRINTING: Prompt = {
  system: `A command has printed something. You say what that is: ${PRINTED.join(", or ")}.`,
  examples: [
    [onPrinted("Request:\nline counts of the logs into n.txt", "n.txt", "wc -l a.log", "12 a.log"), PRINTED[0]],
    [
      onPrinted("Request:\nmake the index, idx.txt, with mk.sh", "idx.txt", "sh mk.sh", "skipped: no pages"),
      PRINTED[1],
    ],
    [onPrinted("Request:\nAusgabe von test.sh in t.log", "t.log", "./test.sh", "WARN disk 91%\n2 errors"), PRINTED[0]],
    [
      onPrinted("Request:\nrun pull.py, I need stock.csv", "stock.csv", "python3 pull.py", "Saved 40 rows."),
      PRINTED[1],
    ],
  ],
};

export const PLACES = ["it is added", "it replaces the old"] as const;

export const onPlacing = (request: string, path: string, held: string, result: string) =>
  paragraphs(file(path, held), request, `The result:\n${fenced(result)}`);

const placed = (words: string, path: string, held: string, result: string, answer: string): [string, string] => [
  onPlacing(`Request:\n${words}`, path, held, result),
  answer,
];

export const PLACING: Prompt = {
  system: `A result goes into a file that has something in it already. You say in a few words what the user wants, and then whether ${PLACES.join(", or ")}.`,
  examples: [
    placed(
      "put the hours in my notes, n.md",
      "n.md",
      "Call Jo.\nBuy nails.",
      "Hours: 12",
      `note the hours: ${PLACES[0]}`,
    ),
    placed("ids.txt bitte ohne die 2", "ids.txt", "1\n2\n3", "1\n3", `filter the lines: ${PLACES[1]}`),
    placed("ajoute le total du jour à c.txt", "c.txt", "lun 40\nmar 44", "mer 51", `append an entry: ${PLACES[0]}`),
    placed("la media en media.txt", "media.txt", "Media: 6,1", "Media: 7,4", `renew a figure: ${PLACES[1]}`),
  ],
};

export const PRINT = "Write a program that works out each figure that is asked for, and prints it with a label.";
export const ONLY_FIGURES = "It writes no text and no file: that is done afterwards.";

export const PROGRAMS: Prompt = {
  system: "You write short Python programs, with the standard library only.",
  examples: [
    [
      paragraphs(
        "Request:\nmur de 4,2 m sur 2,5 m, 2 couches, un pot fait 3 m2 et coûte 11,90 €. combien de pots et quel prix ?",
        PRINT,
      ),
      fenced(
        'import math\nwidth, height, coats, per_tin, price = 4.2, 2.5, 2, 3, 11.90\ntins = math.ceil(width * height * coats / per_tin)\nprint("Pots:", tins)\nprint("Prix:", round(tins * price, 2))',
        "python",
      ),
    ],
    [
      paragraphs(
        'calls.csv is already loaded as `rows`, a list of 80 dicts that begins:\n{"agent":"Kim","open":"no","minutes":12}\n"open" is one of ["no","yes"].',
        "Request:\nhow long did the closed calls take altogether, and who spent the most time? then a mail to the boss with that, in m.txt",
        `${PRINT} ${ONLY_FIGURES}`,
      ),
      fenced(
        'print("Minutes of closed calls:", sum(r["minutes"] for r in rows if r["open"] == "no"))\nspent = {}\nfor r in rows:\n    spent[r["agent"]] = spent.get(r["agent"], 0) + r["minutes"]\nprint("Most time:", max(spent, key=spent.get), max(spent.values()))',
        "python",
      ),
    ],
  ],
};
