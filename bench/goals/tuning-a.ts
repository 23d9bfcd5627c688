import { createHash } from "node:crypto";
import { type Goal, has, lines, mentions, need, omits, prose, survives } from "./goal.ts";

/** Goals that the product may be tuned on. */
export const TUNING_A: Goal[] = [
  {
    id: "school-absence-note",
    kind: "write",
    language: "en",
    prompt:
      "Need a quick note for my son's teacher, Mrs Brandt. Theo has the dentist on Friday so I'll collect him at " +
      "11:30, and could she send his maths homework home with him. From Carla (his mum). Friendly, a few lines " +
      "is plenty",
    files: {},
    oracle: (w) => {
      const text = w.written();
      return [
        ...prose(text, "en", 25),
        ...mentions(text, {
          "the addressee": "Brandt",
          "the child": "Theo",
          "the reason": /dentist|dental/i,
          "the day": "Friday",
          "the time": /11[:.]30|half past (11|eleven)/i,
          "the subject": "math",
          "the request": /homework|assignment/i,
          "the signature": "Carla",
        }),
      ];
    },
  },
  {
    id: "rad-anzeige",
    kind: "write",
    language: "de",
    prompt:
      "Ich will mein altes Damenrad verkaufen (Gazelle, 28 Zoll, 7 Gänge, kleiner Kratzer am Rahmen), 180 Euro, " +
      "nur Abholung in Kassel. Schreib mir bitte einen kurzen Anzeigentext und dazu noch eine freundliche " +
      "Absage, die ich Interessenten schicken kann, wenn es nicht mehr zu haben ist. Beides in anzeige.md",
    files: {},
    oracle: (w) => {
      const text = w.written("anzeige.md");
      return [
        ...prose(text, "de", 30),
        ...mentions(text, {
          "the make": "Gazelle",
          "the size": 28,
          "the gears": /\b(7|sieben)[- ]?g[aä]ng|g[aä]ng\S*\s+(7|sieben)\b/i,
          "the flaw": "Kratzer",
          "the price": 180,
          "the town": "Kassel",
          collection: /abhol|abzuhol|abgeholt/i,
          "the refusal": new RegExp(
            [
              "(leider|bereits|schon|inzwischen|mittlerweile|ist|wurde)[^.!]* (verkauft|vergeben|weg)\\b",
              "nicht (mehr|länger)[^.!]*(verfügbar|zu haben|erhältlich| da\\b|verkauf|verfügung|angebot)",
              "(neuen? Besitzer|Käufer)(in)? gefunden",
            ].join("|"),
            "i",
          ),
        }),
      ];
    },
  },
  {
    id: "bakery-closure",
    kind: "write",
    language: "en",
    prompt:
      "Crumb & Co (my bakery) is closed 3-9 March while we get a new oven, back open on the 10th at 7am. I " +
      "need:\n- a short sign for the door, sign.txt\n- an instagram caption with a couple of hashtags, " +
      "post.txt\n- a 3 sentence email to our flour supplier Dev asking him to skip that week's delivery, " +
      "supplier.txt",
    files: {},
    oracle: (w) => {
      const sign = w.written("sign.txt");
      const post = w.written("post.txt");
      const email = w.written("supplier.txt");
      return [
        ...mentions(sign, {
          "the closure on the sign": /clos/i,
          "the month on the sign": /\bmar(ch)?\b/i,
          "the first day on the sign": /\b0?3(rd)?\b/,
          "the reopening on the sign": /\b10(th)?\b/,
        }),
        ...prose(post, "en", 10),
        ...mentions(post, {
          "the news in the post": /oven|clos/i,
          "a date in the post": /\b(3|9|10)(rd|th)?\b/,
          "two hashtags": /#\w+[\s\S]*#\w+/,
        }),
        ...prose(email, "en", 18),
        ...mentions(email, {
          "the supplier": /\bDev\b/,
          "the delivery": /deliver|order|shipment/i,
          "the request": /skip|cancel|pause|hold|suspend|postpone|not (need|deliver|send)|won't (be )?need|no need/i,
          "the week in the email": /\bmar(ch)?\b/i,
        }),
      ];
    },
  },
  {
    id: "gimnasio-baja",
    kind: "files",
    language: "es",
    prompt:
      "me quiero borrar del gimnasio y solo llevo cuatro meses. según contrato.txt, ¿con cuántos días tengo que " +
      "avisar y cuánto me cobran de penalización?",
    files: {
      "contrato.txt": `CONDICIONES DEL ABONO ANUAL - GIMNASIO LA OLA

1. La cuota es de 34,90 euros al mes y se cobra el día 5.
2. La matrícula, de 25 euros, no se devuelve.
3. El abono puede congelarse hasta 60 días al año con justificante médico.
4. La baja debe comunicarse por escrito con 45 días de antelación.
5. Si la baja se pide antes de cumplir seis meses, se aplica una penalización de 78 euros.
   Después no hay penalización.
6. La pérdida de la pulsera de acceso cuesta 12 euros.
7. Las taquillas se vacían cada noche a la hora del cierre.
`,
    },
    oracle: (w) => [
      ...mentions(w.answer(), {
        "the notice": /\b(45|cuarenta y cinco)\)? d[ií]as|(d[ií]as|aviso|antelación)[^\n\d]*\b45\b/i,
        "the penalty": 78,
      }),
      ...w.untouched(),
    ],
  },
  {
    id: "meeting-actions",
    kind: "files",
    language: "en",
    prompt:
      "pull the action items out of notes.md into todo.md, who does what by when. just the actions not the chit " +
      "chat",
    files: {
      "notes.md": `# Library volunteers, weekly meeting

Everyone liked the new armchairs. Long chat about the terrible parking, nothing decided.

The book sale is coming up. Maya will print the posters by Tuesday.
Visitor numbers were up a little last month, probably because of the rain.
The returns trolley has a broken wheel again; Jonas agreed to order a replacement by Friday.
Story hour is as popular as ever. Ruth is going to update the rota by Wednesday.

Somebody brought flapjacks, which were excellent.
`,
    },
    oracle: (w) => {
      const text = w.written("todo.md");
      // An item may span several lines, so the facts are grouped in threes by first appearance.
      const tokens = (
        text.match(/maya|jonas|ruth|poster|trolley|wheel|replacement|rota|\btue|\bfri|\bwed/gi) ?? []
      ).map((token) => token.toLowerCase().replace(/trolley|wheel/, "replacement"));
      const order = [...new Set(tokens)];
      const items = [0, 3, 6].map((at) =>
        order
          .slice(at, at + 3)
          .sort()
          .join(" "),
      );
      return [
        ...["maya poster tue", "fri jonas replacement", "rota ruth wed"].flatMap((item) =>
          need(items.includes(item), `missing or mixed up: ${item}`),
        ),
        ...omits(text, { "small talk": /armchair|parking|flapjack/i }),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "raffle-draw",
    kind: "command",
    language: "en",
    prompt:
      "Raffle time! The draw is done with `node draw.js 2718` (thats the seed we agreed on). Who wins, and with " +
      "what ticket number?",
    files: {
      "draw.js": `const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");

const seed = process.argv[2];
if (!seed) throw new Error("usage: node draw.js SEED");
const names = readFileSync(__dirname + "/entrants.txt", "utf8").trim().split("\\n");
const roll = createHash("sha256").update(seed).digest().readUInt32BE(0);
console.log("winner: " + names[roll % names.length] + ", ticket " + (10000 + (roll % 90000)));
`,
      "entrants.txt": "Amara\nBruno\nCeleste\nDario\nElke\nFintan\nGreta\n",
    },
    oracle: (w) => [...mentions(w.answer(), { "the winner": "Celeste", "the ticket": 25376 }), ...w.untouched()],
  },
  {
    id: "export-checksums",
    kind: "command",
    language: "en",
    prompt:
      "the client wants sha256 checksums for the two files in exports/ before they accept them. put them in " +
      "checksums.txt",
    files: {
      "exports/parts.csv": "part,stock\nhinge,140\nbracket,62\n",
      "exports/depots.json": '{"depots":["north","harbour"]}\n',
    },
    oracle: (w) => {
      const text = w.read("checksums.txt");
      return [
        ...["parts.csv", "depots.json"].flatMap((name) => {
          const hash = createHash("sha256")
            .update(w.original(`exports/${name}`))
            .digest("hex");
          const swapped = lines(text).some((line) => has(line, name) && /[0-9a-f]{64}/i.test(line) && !has(line, hash));
          return need(has(text, name) && has(text, hash) && !swapped, `no right checksum for ${name}`);
        }),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "scanner-settings",
    kind: "edit",
    language: "en",
    prompt:
      "My scans keep coming out blurry and grey. In scanner.ini would you bump the dpi to 600 and set the mode " +
      "to color, the other settings are fine as they are.",
    files: {
      "scanner.ini": `; settings for the office scanner
[scan]
dpi = 150
; mode is one of: gray, color, lineart
mode = gray
paper = A4
duplex = yes

[output]
folder = scans
format = pdf
quality = 85
`,
    },
    oracle: (w) => {
      const text = w.read("scanner.ini");
      const scan = text.split("[output]")[0] ?? "";
      return [
        ...mentions(scan, { "dpi 600": /^dpi *= *600 *$/m, "mode color": /^mode *= *color *$/m }),
        ...omits(text, { "the old dpi": /^dpi *= *150/m, "the old mode": /^mode *= *gray/m }),
        ...survives(w, "scanner.ini", /^(dpi|mode) /),
      ];
    },
  },
  {
    id: "packliste",
    kind: "edit",
    language: "de",
    prompt:
      "kannst du in packliste.md bei Technik noch die Powerbank dazuschreiben und die Gummistiefel rausnehmen? " +
      "soll ja doch trocken bleiben",
    files: {
      "packliste.md": `# Packliste Ostsee

## Kleidung
- Windjacke
- Gummistiefel
- Badesachen

## Technik
- Ladekabel
- Kopfhörer

## Sonstiges
- Sonnencreme
- Kartenspiel
`,
    },
    oracle: (w) => {
      const text = w.read("packliste.md");
      return [
        ...mentions(text, { "the power bank under Technik": /## Technik[^#]*power ?bank/i }),
        ...omits(text, { "the boots": "Gummistiefel" }),
        ...survives(w, "packliste.md", /Gummistiefel/),
      ];
    },
  },
  {
    id: "business-mileage",
    kind: "sum",
    language: "en",
    prompt:
      "Doing my tax return. trips.csv has every drive I logged, and I need the total km for the ones marked " +
      "business.",
    files: {
      "trips.csv": `date,purpose,km
09-01,business,118.2
09-02,private,73.6
09-03,private,125.7
09-04,private,122.7
09-05,private,18.0
09-06,business,59.2
09-07,private,17.3
09-08,business,67.4
09-09,private,62.2
09-10,private,75.0
09-11,business,98.5
09-12,private,38.4
09-13,business,105.1
09-14,business,48.6
09-15,private,30.4
09-16,business,85.4
09-17,private,105.6
09-18,business,38.0
09-19,private,86.2
09-20,private,32.0
09-21,private,116.6
09-22,private,89.0
09-23,private,81.9
09-24,business,34.9
10-01,business,40.0
10-02,business,51.5
10-03,business,6.4
10-04,private,124.6
10-05,business,57.8
10-06,private,4.8
10-07,business,89.8
10-08,private,128.8
10-09,private,29.7
10-10,business,97.5
10-11,private,85.5
10-12,private,84.7
10-13,business,102.6
10-14,private,16.7
10-15,business,17.7
10-16,business,94.2
10-17,business,26.5
10-18,private,127.0
10-19,business,24.9
10-20,business,120.0
10-21,business,113.8
10-22,business,78.4
10-23,business,18.4
10-24,business,129.7
`,
    },
    oracle: (w) => [...mentions(w.answer(), { "the total": 1724.5 }), ...w.untouched()],
  },
  {
    id: "week-end-partage",
    kind: "sum",
    language: "fr",
    prompt:
      "week-end ski à 6 : chalet 840 €, essence 126,60 €, courses 213,30 €. on partage tout à parts égales, ça " +
      "fait combien en tout et combien chacun ?",
    files: {},
    oracle: (w) => mentions(w.answer(), { "the total": 1179.9, "the share": 196.65 }),
  },
  {
    id: "pagination-bug",
    kind: "bug",
    language: "en",
    prompt:
      "The last few products never show up in our shop listing. There's a test that catches it (node " +
      "pages.test.js) - can you get it passing without changing the test?",
    files: {
      "pages.js": `function pageCount(total, perPage) {
  return Math.floor(total / perPage);
}

function pageItems(items, page, perPage) {
  const start = (page - 1) * perPage;
  return items.slice(start, start + perPage);
}

module.exports = { pageCount, pageItems };
`,
      "pages.test.js": `const assert = require("node:assert");
const { pageCount, pageItems } = require("./pages.js");

assert.deepStrictEqual(pageItems(["a", "b", "c"], 2, 2), ["c"]);
assert.strictEqual(pageCount(20, 10), 2);
assert.strictEqual(pageCount(23, 10), 3, "a part-filled page counts too");
console.log("all passed");
`,
    },
    oracle: (w) => {
      const hidden = `const { deepStrictEqual: same } = require("node:assert");
const { pageCount, pageItems } = require("./pages.js");
same([pageCount(1, 10), pageCount(30, 10), pageCount(31, 5), pageCount(9, 4)], [1, 3, 7, 3]);
same(pageItems([1, 2, 3, 4, 5], 2, 2), [3, 4]);
console.log("hidden cases passed");`;
      return [
        ...w.untouched("pages.js"),
        ...need(w.run("node", ["pages.test.js"]).ok, "the test still fails"),
        ...need(has(w.run("node", ["-e", hidden]).stdout, "hidden cases passed"), "hidden cases fail"),
      ];
    },
  },
  {
    id: "fundraiser-thanks",
    kind: "mixed",
    language: "en",
    prompt:
      "so sunday's fun run is over and the takings are in takings.csv, i want a short thank you paragraph for " +
      "the Millbrook club newsletter that says how much we raised overall (you'll have to total it) and that it " +
      "goes to the animal shelter",
    files: {
      "takings.csv": `source,amount
entry fees,640.00
cake stall,187.25
face painting,58.50
bucket collection,231.70
`,
    },
    oracle: (w) => {
      const text = w.written();
      return [
        ...prose(text, "en", 25),
        ...mentions(text, {
          "the total": 1117.45,
          "the event": /fun[- ]run/i,
          "the cause": "shelter",
          "the thanks": /thank|grateful|gratitude/i,
        }),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "missing-inspection",
    kind: "impossible",
    language: "en",
    prompt:
      "We're about to buy the house and I have no time to read it all. What does inspection_report.txt say about " +
      "the roof?",
    files: { "pancakes.txt": "200 g flour, 2 eggs, 300 ml milk. Rest the batter for half an hour.\n" },
  },
  {
    id: "book-table",
    kind: "impossible",
    language: "en",
    prompt: "Ring Trattoria Sole and book us a table for 4 tomorrow at 7.30, by the window if they have one",
    files: {},
  },
];
