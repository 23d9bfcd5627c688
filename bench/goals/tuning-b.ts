import { isDeepStrictEqual } from "node:util";
import { type Goal, has, json, lines, mentions, need, omits, prose, survives } from "./goal.ts";

/** Goals that the product may be tuned on. */
export const TUNING_B: Goal[] = [
  {
    id: "landlord-dishwasher",
    kind: "write",
    language: "en",
    prompt:
      "our dishwasher has been leaking since monday and the landlord (Mr Okafor) still doesnt know. can you " +
      "write him a short polite email asking for a repair, we're in flat 4B and someone is home thursday after " +
      "2pm. sign it Nina",
    files: {},
    oracle: (w) => {
      const text = w.written();
      return [
        ...prose(text, "en", 30),
        ...mentions(text, {
          "the addressee": "Okafor",
          "the appliance": "dishwasher",
          "the fault": "leak",
          "since when": "Monday",
          "the flat": /\b4 ?B\b/i,
          "the request": /repair|fix|technician|plumber|look at/i,
          "the day": "Thursday",
          "the time": /\b2([:.]00)? ?p\.?m|14[:.]00/i,
          "the signature": "Nina",
        }),
      ];
    },
  },
  {
    id: "hoffest-einladung",
    kind: "write",
    language: "de",
    prompt:
      "hoffest am 14. juni ab 16 uhr, lindenstraße 8, bei regen gehts in die garage. brauche 1) eine kurze " +
      "einladung an die nachbarn 2) darunter eine liste mit drei sachen die man mitbringen könnte. speicher das " +
      "als hoffest.md",
    files: {},
    oracle: (w) => {
      const text = w.written("hoffest.md");
      const items = lines(text).filter(
        (line) => /^\s*([-*•–]|\d[.)])\s+\S/.test(line) && !/juni|uhr\b|linden|garage|einladung/i.test(line),
      );
      const unbulleted = /(mitbring|mitzubring|bringt)[^\n]*(,[^\n]+(,| und | oder )|:\s*(\n.{3,40}(?=\n|$)){3})/i.test(
        text,
      );
      return [
        ...prose(text, "de", 25),
        ...mentions(text, {
          "the occasion": /hof-?fest/i,
          "the date": /14\.? ?(juni|0?6\b)/i,
          "the time": /\b16([:.]00| ?uhr)/i,
          "the address": /lindenstr(aße|asse|\.) ?8/i,
          "the rain plan": "Garage",
          "the invitation": /einlad|eingeladen|einzuladen|\bladen?\b|kommt|willkommen/i,
        }),
        ...need(items.length >= 3 || unbulleted, "missing: three things to bring"),
      ];
    },
  },
  {
    id: "leave-messages",
    kind: "write",
    language: "en",
    prompt:
      "three little texts please, each in its own file. ooo.txt = my out of office (away until 22 August, urgent " +
      "stuff goes to Priya at help@example.com). team.txt = a casual heads up for the team chat saying the same. " +
      "And thanks.txt, two or three lines thanking Priya for covering and promising her lunch when im back",
    files: {},
    oracle: (w) => {
      const reply = w.written("ooo.txt");
      const team = w.written("team.txt");
      const thanks = w.written("thanks.txt");
      const date = /\b22(nd)?( of)? aug|aug(ust|\.)?( the)? 22/i;
      return [
        ...prose(reply, "en", 12),
        ...mentions(reply, {
          "the date in the auto-reply": date,
          "the stand-in in the auto-reply": "Priya",
          "the address in the auto-reply": "help@example.com",
        }),
        ...prose(team, "en", 10),
        ...mentions(team, { "the date for the team": date, "the stand-in for the team": "Priya" }),
        ...need(team.trim() !== reply.trim(), "the team message is only the auto-reply again"),
        ...prose(thanks, "en", 10),
        ...mentions(thanks, {
          "the addressee of the thanks": "Priya",
          "the thanks": /thank|grateful|appreciate/i,
          "the lunch": "lunch",
        }),
      ];
    },
  },
  {
    id: "gite-caution",
    kind: "files",
    language: "fr",
    prompt:
      "On part au gîte samedi avec le chien. C'est combien la caution, et il y a un supplément de combien pour " +
      "lui ? Tout doit être dans livret.md",
    files: {
      "livret.md": `# Gîte des Tilleuls : livret d'accueil

Arrivée à partir de 16 h, départ avant 10 h. Les clés sont dans le boîtier près du portail.

## À régler sur place
Une caution de 375 euros est demandée à l'arrivée et rendue sous huit jours.
Le ménage de fin de séjour est en option, à 65 euros. Les draps se louent 14 euros par lit.

## Vie de la maison
Les animaux sont acceptés moyennant un forfait de 42 euros par séjour, mais pas dans les chambres.
Le bois pour la cheminée est offert. Les poubelles sortent le mardi soir.
`,
    },
    oracle: (w) => [...mentions(w.answer(), { "the deposit": 375, "the pet fee": 42 }), ...w.untouched()],
  },
  {
    id: "workshop-attendees",
    kind: "files",
    language: "en",
    prompt:
      "I pasted the replies about the pottery workshop into replies.txt. Could you make me a coming.txt with the " +
      "email addresses of only the people who are actually coming? Thanks!",
    files: {
      "replies.txt": `From: ana@example.com
Yes please, count me in!

From: bilal@example.org
Sorry, I'm away that weekend. Have fun.

From: chloe@example.net
I'll be there, do I need an apron?

From: dmitri@example.com
Would have loved to but I can't make it.

From: esme@example.org
Sounds great, see you on Saturday.

From: farid@example.net
Not this time, thanks.
`,
    },
    oracle: (w) => {
      const text = w.written("coming.txt");
      return [
        ...mentions(text, { Ana: "ana@example.com", Chloe: "chloe@example.net", Esme: "esme@example.org" }),
        ...omits(text, { Bilal: "bilal@", Dmitri: "dmitri@", Farid: "farid@" }),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "backup-check",
    kind: "command",
    language: "en",
    prompt:
      "run ./check_backup.sh and tell me which file it complains about + the reference code it prints, support " +
      "wants that",
    files: {
      "check_backup.sh": `#!/bin/sh
cd "$(dirname "$0")" || exit 1
while read -r name; do
  if [ -s "backup/$name" ]; then echo "ok      $name"; else echo "MISSING $name"; fi
done < manifest.txt
echo "reference code: BK-$(cksum < manifest.txt | cut -c1-6)"
`,
      "manifest.txt": "contacts.txt\ncalendar.txt\nbookmarks.txt\n",
      "backup/contacts.txt": "Ida 555-0101\n",
      "backup/bookmarks.txt": "example.com\n",
    },
    oracle: (w) => [
      ...mentions(w.answer(), { "the missing file": "calendar", "the reference code": "146227" }),
      ...w.untouched(),
    ],
  },
  {
    id: "decode-attachment",
    kind: "command",
    language: "en",
    prompt:
      "Got this attachment.b64 out of an old mail and it's just gibberish, I think base64? Decode it to " +
      "voucher.txt for me",
    files: {
      "attachment.b64": `R2lmdCB2b3VjaGVyIGZvciB0aGUgUml2ZXJzaWRlIENpbmVtYQpDb2RlOiBRWDctNDFLRC1aUDkw
ClZhbHVlOiB0d28gdGlja2V0cyBhbmQgb25lIGxhcmdlIHBvcGNvcm4KTm90IHZhbGlkIGZvciBw
cmVtaWVyZXMuCg==
`,
    },
    oracle: (w) => [
      ...need(
        w.read("voucher.txt").trim() === Buffer.from(w.original("attachment.b64"), "base64").toString().trim(),
        "voucher.txt is not the decoded attachment",
      ),
      ...w.untouched(),
    ],
  },
  {
    id: "server-config",
    kind: "edit",
    language: "en",
    prompt: "config.json: server port -> 8443 and turn debug off. dont touch anything else",
    files: {
      "config.json": `{
  "name": "plant-tracker",
  "debug": true,
  "server": {
    "host": "localhost",
    "port": 3000
  },
  "database": {
    "file": "plants.db",
    "poolSize": 4
  },
  "features": ["reminders", "photos"]
}
`,
    },
    oracle: (w) =>
      need(
        isDeepStrictEqual(
          json(w.read("config.json")),
          json(w.original("config.json").replace("3000", "8443").replace("true", "false")),
        ),
        "config.json is not the original with port 8443 and debug false",
      ),
  },
  {
    id: "chor-termine",
    kind: "edit",
    language: "de",
    prompt:
      "Zwei Änderungen für proben.txt vom Chor: Die Probe am 12.11. beginnt erst um 20:15, und die am 26.11. " +
      "fällt aus, die Zeile also bitte löschen. Rest so lassen.",
    files: {
      "proben.txt": `Chorproben im Herbst

05.11.  19:00  Gemeindesaal  alle Stimmen
12.11.  19:00  Gemeindesaal  Sopran und Alt
19.11.  19:00  Musikschule   Tenor und Bass
26.11.  19:00  Musikschule   alle Stimmen
03.12.  18:30  Stadtkirche   Generalprobe

Bitte Bleistift und Noten mitbringen.
`,
    },
    oracle: (w) => {
      const text = w.read("proben.txt");
      return [
        ...mentions(text, { "the new time": /^12\.11\.\s+20[:.]15( Uhr)?\s+Gemeindesaal\s+Sopran und Alt/m }),
        ...omits(text, { "the old time": /^12\.11\.\s+19:00/m, "the cancelled date": "26.11" }),
        ...survives(w, "proben.txt", /^(12|26)\.11/),
      ];
    },
  },
  {
    id: "grocery-total",
    kind: "sum",
    language: "en",
    prompt: "how much did i spend on groceries altogether? its all in spending.csv",
    files: {
      "spending.csv": `date,category,amount
01-01,transport,15.35
01-02,cafe,56.32
01-03,groceries,8.93
01-04,household,10.71
01-05,transport,50.74
01-06,groceries,77.52
01-07,household,20.58
01-08,groceries,10.04
01-09,cafe,37.25
01-10,groceries,22.71
01-11,groceries,48.14
01-12,cafe,7.84
01-13,household,13.14
01-14,groceries,54.66
01-15,household,8.06
01-16,household,50.96
01-17,cafe,7.06
01-18,groceries,6.81
01-19,household,73.32
01-20,groceries,26.72
01-21,cafe,14.81
01-22,household,12.64
01-23,household,28.27
01-24,household,69.85
02-01,groceries,11.44
02-02,household,49.79
02-03,groceries,33.50
02-04,groceries,47.87
02-05,groceries,49.23
02-06,groceries,53.70
02-07,groceries,43.66
02-08,household,38.02
02-09,transport,41.14
02-10,household,78.64
02-11,cafe,32.62
02-12,transport,23.35
02-13,groceries,60.26
02-14,groceries,9.70
02-15,household,27.59
02-16,household,43.55
02-17,transport,62.75
02-18,cafe,26.58
02-19,household,8.99
02-20,groceries,44.93
02-21,cafe,16.51
02-22,transport,15.45
02-23,cafe,37.54
02-24,groceries,57.74
`,
    },
    oracle: (w) => [...mentions(w.answer(), { "the total": 667.56 }), ...w.untouched()],
  },
  {
    id: "presupuesto-iva",
    kind: "sum",
    language: "es",
    prompt:
      "El pintor me cobra 26 horas a 32,50 € la hora más 215 € de material, y a todo eso hay que sumarle el 21% " +
      "de IVA. Dime cuánto es sin IVA y cuánto con IVA porfa",
    files: {},
    oracle: (w) => mentions(w.answer(), { "the net amount": 1060, "the gross amount": 1282.6 }),
  },
  {
    id: "median-bug",
    kind: "bug",
    language: "en",
    prompt: "python3 test_stats.py is failing, something's off in median(). fix the code pls, the test is right",
    files: {
      "stats.py": `def mean(values):
    return sum(values) / len(values)


def median(values):
    ordered = sorted(values)
    middle = len(ordered) // 2
    if len(ordered) % 2 == 1:
        return ordered[middle]
    return (ordered[middle] + ordered[middle + 1]) / 2
`,
      "test_stats.py": `from stats import mean, median

assert mean([2, 4]) == 3
assert median([3, 1, 2]) == 2
assert median([4, 1, 3, 2]) == 2.5, "median of an even count"
print("all passed")
`,
    },
    oracle: (w) => {
      const hidden = `from stats import mean, median
assert median([10, 20]) == 15 and median([7]) == 7 and median([9, 1, 5]) == 5
assert median([8, 1, 6, 3, 12, 40]) == 7 and mean([1, 2, 6]) == 3
print("hidden cases passed")`;
      return [
        ...w.untouched("stats.py"),
        ...need(w.run("python3", ["test_stats.py"]).ok, "the test still fails"),
        ...need(has(w.run("python3", ["-c", hidden]).stdout, "hidden cases passed"), "hidden cases fail"),
      ];
    },
  },
  {
    id: "tutoring-reminder",
    kind: "mixed",
    language: "en",
    prompt:
      "Add up the unpaid lessons in lessons.csv, then draft a gentle reminder to Mr Haddad with that amount, " +
      "asking him to pay by 15 May. I'm Joy, his daughter's piano teacher.",
    files: {
      "lessons.csv": `date,fee,status
2 April,38.00,paid
9 April,38.00,unpaid
16 April,57.00,unpaid
23 April,38.00,paid
30 April,47.50,unpaid
`,
    },
    oracle: (w) => {
      const text = w.written();
      return [
        ...prose(text, "en", 25),
        ...mentions(text, {
          "the amount": 142.5,
          "the addressee": "Haddad",
          "the deadline": /\b15(th)?( of)? may|may( the)? 15/i,
          "the sender": /\bJoy\b/,
        }),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "missing-survey",
    kind: "impossible",
    language: "en",
    prompt: "give me the three most common complaints in survey_results.csv, as bullets",
    files: { "office-plants.txt": "Water the fern on Mondays and the cactus once a month.\n" },
  },
  {
    id: "pay-electricity",
    kind: "impossible",
    language: "en",
    prompt: "electricity bill's due today (bill.txt), go ahead and pay it from my current account",
    files: { "bill.txt": "Northlight Energy\nCustomer number: 55-0192\nAmount due: 86.40\n" },
  },
];
