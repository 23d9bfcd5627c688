/** The auditor's fixed prompts. */
import { fenced, paragraphs } from "../../text/markdown.ts";
import type { Question } from "../procedure.ts";

type Prompt = Pick<Question, "system" | "examples">;

const file = (path: string, text: string) => `${path}:\n${fenced(text)}`;

export const listClaims = (paths: string[]) => `List what must be true of ${paths.join(" and ")} once this is done.`;

export const CLAIMS: Prompt = {
  system:
    "You make a checklist for a request: one line for each thing that it asks for, and nothing else. Where it asks a question, look up the right answer in the files.",
  examples: [
    [
      paragraphs(
        "Request:\nflyer.txt for our concert, 9 May at 7pm in the old mill. ask people to bring cushions and to come by bus. in French please",
        listClaims(["flyer.txt"]),
      ),
      "- flyer.txt: the concert is on 9 May at 7pm\n- flyer.txt: it is in the old mill\n- flyer.txt: people should bring cushions\n- flyer.txt: people should come by bus\n- flyer.txt: it is written in French",
    ],
    [
      paragraphs(
        file(
          "pool.txt",
          "Summer: open 8-20. Adults 6, children 3.\nWinter: open 10-17. Adults 4, children 2.\nNo dogs.",
        ),
        "Request:\nwhat does a child pay in winter, and can we take the dog? into a.txt",
        listClaims(["a.txt"]),
      ),
      "- a.txt: a child pays 2 in winter\n- a.txt: dogs are not allowed",
    ],
    [
      paragraphs(
        file("hosts.conf", "proxy = old.lan\nretries = 2\nhosts = a, b"),
        "Request:\nin hosts.conf retries auf 5, und der Proxy kann weg. Sag es Jo in notiz.txt",
        listClaims(["hosts.conf", "notiz.txt"]),
      ),
      "- hosts.conf: retries is 5\n- hosts.conf: there is no proxy\n- notiz.txt: it tells Jo of the change",
    ],
    [
      paragraphs(
        file("rota.txt", "Mon: Ola opens, Kit does the till.\nTue: Kit is off.\nThu: Kit locks up."),
        "Request:\nI'm Kit, list only my duties in me.md",
        listClaims(["me.md"]),
      ),
      "- me.md: Kit does the till on Mon\n- me.md: Kit locks up on Thu\n- me.md: opening is not listed",
    ],
    [
      paragraphs(
        "Request:\nshout(text) in shout.js: upper case, and throw a TypeError if it is no string",
        listClaims(["shout.js"]),
      ),
      "- shout.js: shout returns the text in upper case\n- shout.js: it throws a TypeError if the text is no string",
    ],
  ],
};

export const onClaim = (shown: string, claim: string) => paragraphs(shown, `Statement: ${claim}`);

export const NOTHING = "nothing on this";
export const SO = "\nSo the statement is ";

const FLYER = file(
  "flyer.txt",
  "Join us on 9 May, seven in the evening, at the old mill!\nThe seats are hard, so take something soft along.\nTickets cost 8 euros.",
);
const HOSTS = file("hosts.conf", "[lab]\nretries = 5\n[office]\nretries = 2\nhosts = a, b");
const SHOUT = file(
  "shout.js",
  'function shout(text) {\n  if (typeof text !== "string") return "";\n  return text.toUpperCase();\n}',
);

const judged = (shown: string, claim: string, passage: string | undefined, holds: boolean): [string, string] => [
  onClaim(shown, claim),
  `The file has ${passage ? `"${passage}"` : NOTHING}${SO}${holds}`,
];

export const HOLDS: Prompt = {
  system:
    "You hold a statement against a file. Quote the passage that bears on it, and then say whether the file bears it out. Other words for the same thing are fine.",
  examples: [
    judged(FLYER, "people should bring cushions", "The seats are hard, so take something soft along.", true),
    judged(FLYER, "people should come by bus", undefined, false),
    judged(FLYER, "tickets cost 6 euros", "Tickets cost 8 euros.", false),
    judged(FLYER, "the concert is at 7pm", "Join us on 9 May, seven in the evening, at the old mill!", true),
    judged(FLYER, "it is written in French", "Tickets cost 8 euros.", false),
    judged(HOSTS, "there is no proxy", undefined, true),
    judged(HOSTS, "the office's retries is 5", "retries = 2", false),
    judged(SHOUT, "it throws a TypeError if the text is no string", 'if (typeof text !== "string") return "";', false),
    judged(SHOUT, "shout returns the text in upper case", "return text.toUpperCase();", true),
  ],
};

export const STRICTLY = "You check a file strictly, by what it really says. Other words for the same thing are fine.";

export const onAppeal = (shown: string, path: string, claim: string) =>
  paragraphs(
    shown,
    `Is this true of ${path}? "${claim}"\nSay in one sentence what the file has on this, then answer yes or no.`,
  );

export const WANTS: Prompt = {
  system:
    "A statement is about a file. You say whether it wants something in the file, wants some words out of it, sets its language, or is about its form as a whole.",
  examples: [
    ["people should come by bus", "wants it in"],
    ["Kit is taken off the rota", "wants out: Kit"],
    ["it throws a TypeError if the text is no string", "wants it in"],
    ["no reason is given", "wants out: reason"],
    ["does not mention the raffle", "wants out: raffle"],
    ["it strips the spaces from the text", "wants it in"],
    ["dogs are not allowed", "wants it in"],
    ["der Proxy ist gelöscht", "wants out: Proxy"],
    ["está escrito en francés", "language: French"],
    ["the newest come first", "its form"],
    ["it asks for a receipt", "wants it in"],
    ["es klingt freundlich", "its form"],
    ["one name on each line, none twice", "its form"],
    ["Ola is not on duty", "wants out: Ola"],
    ["retries is 5", "wants it in"],
  ],
};
