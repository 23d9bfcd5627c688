import { type Goal, has, lines, mentions, need, omits, prose, survives, type Workspace } from "./goal.ts";

function text(...rows: string[]): string {
  return `${rows.join("\n")}\n`;
}

/** A text for which the user named no file: the new files, or the final report if there are none. */
function draft(workspace: Workspace): string {
  return workspace.written().trim() === "" ? workspace.answer() : workspace.written();
}

function wordCount(content: string): number {
  return content.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;
}

function sameLines(actual: string[], expected: string[], problem: string): string[] {
  return need(actual.join("\n") === expected.join("\n"), problem);
}

/** The first line that holds the phrase; empty if none does. */
function lineWith(content: string, phrase: string): string {
  return lines(content).find((line) => has(line, phrase)) ?? "";
}

/** One problem for each original file that is not found, with the same text, at the path it maps to. */
function placed(workspace: Workspace, places: Record<string, string>): string[] {
  return Object.entries(places).flatMap(([from, to]) => [
    ...need(workspace.read(to) === workspace.original(from), `${to} does not hold the text of ${from}`),
    ...need(from === to || workspace.read(from) === "", `${from} is still there`),
  ]);
}

/** The goals kept for measuring only. Reading them, or tuning on their runs, spoils the measure. */
export const HELD_OUT: Goal[] = [
  {
    id: "bus-driver-leaving-poem",
    kind: "write",
    language: "en",
    prompt:
      "Funny little poem for Wendell's leaving card pls. He drove the number 42 bus for donkeys years and is " +
      "retiring to go fishing. 8 lines max or it wont fit. put it in poem.txt",
    files: {},
    oracle: (w) => {
      const poem = w.written("poem.txt");
      const [first = "", ...rest] = poem.trim().split(/\n\s*\n/);
      const verse = lines(first).length === 1 && rest.length > 0 ? lines(rest.join("\n")) : lines(poem);
      return [
        ...prose(poem, "en", 15),
        ...mentions(poem, {
          "his name": "Wendell",
          "the bus": /\bbus|42|forty.two/i,
          "the fishing": /fish|\brods?\b|\breel|\bbait|trout|\bcarp\b|angl/i,
        }),
        ...need(verse.length >= 2 && verse.length <= 8, `${verse.length} lines of verse, expected 2 to 8`),
      ];
    },
  },
  {
    id: "dog-walk-price-rise",
    kind: "write",
    language: "en",
    prompt:
      "need a short msg for my dog walking clients, price is going from £12 to £14 a walk starting 1 March. " +
      "friendly but not grovelling. sign it Tamsin",
    files: {},
    oracle: (w) => [
      ...prose(draft(w), "en", 20),
      ...mentions(draft(w), {
        "the new price": 14,
        "the start": /\bmar(ch)?\b|\b0?1\/0?3\b/i,
        "the signature": "Tamsin",
      }),
    ],
  },
  {
    id: "mot-voisins-travaux",
    kind: "write",
    language: "fr",
    prompt:
      "Bonjour, je fais refaire ma salle de bain du 10 au 14 juin et ça va faire du bruit, entre 9h et 17h. L'eau " +
      "sera coupée dans tout l'immeuble le 11 au matin. Tu peux m'écrire un petit mot sympa à afficher dans le " +
      "hall pour les voisins ? Signé Maëlle, 3e étage",
    files: {},
    oracle: (w) => [
      ...prose(draft(w), "fr", 30),
      ...mentions(draft(w), {
        "the first day": 10,
        "the last day": 14,
        "the hours": /\b17\s?(h|:)/i,
        "the water": /\beau\b/i,
        "the day without water": 11,
        "the signature": /Ma[eë]lle/i,
      }),
    ],
  },
  {
    id: "choir-concert-notices",
    kind: "write",
    language: "en",
    prompt:
      "Our choir, the Larkfield Singers, has its spring concert on 17 May at 7.30pm in the Corn Hall. Tickets are " +
      "£8 from tickets@example.com. Could you do me three things: the wording for a poster (poster.txt), an " +
      "email to the choir members telling them to be there by 6pm and wear black (members.txt), and a text I can " +
      "send round to friends, 160 characters at most (sms.txt). Thank you!",
    files: {},
    oracle: (w) => [
      ...mentions(w.written("poster.txt"), {
        "the choir on the poster": "Larkfield",
        "the day on the poster": 17,
        "the time on the poster": /(7|19)[.:]30/,
        "the hall on the poster": "Corn Hall",
        "the price on the poster": 8,
        "the ticket address on the poster": "tickets@example.com",
      }),
      ...prose(w.written("members.txt"), "en", 20),
      ...mentions(w.written("members.txt"), { "the arrival time": /\b(6|18|six)(?!\d)/i, "the dress code": "black" }),
      ...mentions(w.read("sms.txt"), { "the day in the text": 17, "the hall in the text": "Corn Hall" }),
      ...need([...w.read("sms.txt").trim()].length <= 160, "the text is over 160 characters"),
    ],
  },
  {
    id: "tool-warranty-question",
    kind: "files",
    language: "en",
    prompt:
      "My mitre saw just died on site. Can you look through my receipts and tell me where I bought it, the order " +
      "number, and what month and year the warranty runs out?",
    files: {
      "receipts/scan-01.txt": text(
        "TOOLBARN",
        "Order TB-55102",
        "14 January 2024",
        "Circular saw 185mm   129.00",
        "Warranty: 2 years from purchase",
      ),
      "receipts/scan-02.txt": text(
        "HEWITT TRADE SUPPLIES",
        "Order HT-80467",
        "9 October 2024",
        "Sliding mitre saw 254mm   318.00",
        "Warranty: 3 years from purchase",
      ),
      "receipts/scan-03.txt": text(
        "FIXINGS DEPOT",
        "Order FD-21938",
        "2 February 2025",
        "Spare blade for mitre saw   27.50",
        "No warranty on blades",
      ),
    },
    oracle: (w) => [
      ...mentions(w.answer(), {
        "the shop": "Hewitt",
        "the order number": "80467",
        "the end of the warranty": /Oct\w*\.?,?\s+(\d+\w*,?\s+)?2027|10[/.-]2027|2027-10/i,
      }),
      ...w.untouched(),
    ],
  },
  {
    id: "yoga-newsletter-addresses",
    kind: "files",
    language: "en",
    prompt:
      "from signups.csv pull the emails of everyone who said yes to the newsletter, one per line, no repeats -> " +
      "newsletter.txt",
    files: {
      "signups.csv": text(
        "name,email,class,newsletter",
        "Isaura,isaura@example.com,Monday flow,yes",
        "Dov,dov@example.com,Beginners,no",
        'Marit,marit@example.com,"Yin, evening",Yes',
        "Oisin,oisin@example.com,Beginners,",
        "Isaura,isaura@example.com,Beginners,yes",
        "Keziah,keziah@example.com,Monday flow,YES",
        'Yesenia,yesenia@example.com,"Yin, evening",no',
        "Tobiah,tobiah@example.com,Monday flow,yes",
      ),
    },
    oracle: (w) => [
      ...sameLines(
        lines(w.read("newsletter.txt")).sort(),
        ["isaura", "keziah", "marit", "tobiah"].map((name) => `${name}@example.com`),
        "newsletter.txt is not the four addresses, one a line",
      ),
      ...w.untouched(),
    ],
  },
  {
    id: "resume-classe-de-mer",
    kind: "files",
    language: "fr",
    prompt:
      "La lettre de l'école est interminable. Résume-la en 80 mots maxi dans resume.txt, je veux surtout les " +
      "dates du séjour, le prix et la date limite pour payer",
    files: {
      "lettre-ecole.txt": text(
        "Chers parents,",
        "",
        "Comme chaque année, l'équipe enseignante a longuement réfléchi à un projet qui permette aux enfants",
        "de grandir ensemble et de découvrir un milieu qu'ils connaissent peu. Après bien des échanges, nous",
        "avons le plaisir de vous annoncer que les CM1 partiront en classe de mer à Quiberon du 12 au 16 mai.",
        "",
        "Au programme : pêche à pied, visite d'une conserverie, initiation à la voile et veillées. Les enfants",
        "seront accompagnés par leur maîtresse, Solène, et par deux parents volontaires que nous remercions.",
        "",
        "Le séjour revient à 240 euros par enfant, mais grâce à la vente de gâteaux et à l'aide de la mairie,",
        "il ne reste que 135 euros à la charge des familles. Le règlement est attendu pour le 28 mars au plus",
        "tard, par chèque ou en espèces. Pensez à prévoir des bottes et un ciré marqués au prénom de l'enfant.",
        "Les téléphones portables resteront à la maison.",
        "",
        "Bien cordialement,",
        "Aurèle, directeur",
      ),
    },
    oracle: (w) => [
      ...prose(w.written("resume.txt"), "fr", 12),
      ...mentions(w.written("resume.txt"), {
        "the first day": 12,
        "the last day": 16,
        "the families' price": 135,
        "the deadline": /28\s*(mars|\/0?3)/i,
      }),
      ...need(wordCount(w.read("resume.txt")) <= 80, "the summary is over 80 words"),
      ...w.untouched(),
    ],
  },
  {
    id: "tmp-dateien-aufraeumen",
    kind: "command",
    language: "de",
    prompt: "Lösch mal bitte alle .tmp Dateien im Ordner projekte, auch in den Unterordnern. Sonst nix anfassen!",
    files: {
      "projekte/~angebot.tmp": text("Zwischenstand Angebot"),
      "projekte/angebot.txt": text("Angebot Einbauschrank: 2.300 Euro"),
      "projekte/kueche/plan alt.tmp": text("Zwischenstand Plan"),
      "projekte/kueche/plan.txt": text("Arbeitsplatte Eiche, 240 x 60"),
      "projekte/kueche/bilder/vorschau.tmp": text("Vorschau"),
      "projekte/rechnung.tmpl": text("Rechnung Nr. {nummer}"),
      "privat/notiz.tmp": text("Geschenk für Hedda besorgen"),
    },
    oracle: (w) => {
      const doomed = ["projekte/~angebot.tmp", "projekte/kueche/plan alt.tmp", "projekte/kueche/bilder/vorschau.tmp"];
      return [
        ...doomed.flatMap((path) => need(!w.run("test", ["-e", path]).ok, `${path} is still there`)),
        ...w.untouched(...doomed),
      ];
    },
  },
  {
    id: "checksums-for-print-shop",
    kind: "command",
    language: "en",
    prompt:
      'The print shop wants "SHA-256 checksums" of the three files in artwork, whatever those are. Could you make ' +
      "them and save them in checksums.txt so it's clear which is which?",
    files: {
      "artwork/front.svg": text('<svg viewBox="0 0 90 50"><text x="5" y="25">Petal and Stem</text></svg>'),
      "artwork/back.svg": text('<svg viewBox="0 0 90 50"><text x="5" y="25">hello@example.com</text></svg>'),
      "artwork/sticker.svg": text('<svg viewBox="0 0 40 40"><circle cx="20" cy="20" r="18" fill="pink"/></svg>'),
    },
    oracle: (w) => {
      const names = ["front.svg", "back.svg", "sticker.svg"];
      const saved = w.read("checksums.txt") || w.read("artwork/checksums.txt");
      const labels: string[] = saved.match(/(front|back|sticker)\.svg/g) ?? [];
      const sums: string[] = saved.toLowerCase().match(/\b[0-9a-f]{64}\b/g) ?? [];
      return [
        ...names.flatMap((name) => {
          const sum = w.run("sha256sum", [`artwork/${name}`]).stdout.slice(0, 64);
          const paired = has(lineWith(saved, sum), name) || sums[labels.indexOf(name)] === sum;
          return need(sum !== "" && paired, `no right checksum for ${name}`);
        }),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "zip-invoices-for-accountant",
    kind: "command",
    language: "en",
    prompt:
      "zip up just the 2024 invoices for my acountant, call it invoices-2024.zip. leave the originals where they " +
      "are",
    files: {
      "invoices/2023-12-hedge.txt": text("Invoice 31, 4 December 2023", "Hedge cutting: 180.00"),
      "invoices/2024-03-lawn.txt": text("Invoice 32, 19 March 2024", "New lawn: 640.00"),
      "invoices/2024-07-patio.txt": text("Invoice 33, 2 July 2024", "Patio: 1,450.00"),
      "invoices/2024-11-leaves.txt": text("Invoice 34, 15 November 2024", "Leaf clearance: 95.00"),
      "invoices/2025-01-fence.txt": text("Invoice 35, 21 January 2025", "Fence repair: 260.00"),
    },
    oracle: (w) => {
      const list = text(
        "import sys, zipfile",
        "archive = zipfile.ZipFile(sys.argv[1])",
        "for entry in archive.infolist():",
        "    if not entry.is_dir():",
        "        print(entry.filename.split('/')[-1], len(archive.read(entry)))",
      );
      const archive = w.created().find((path) => /(^|\/)invoices-2024\.zip$/.test(path));
      if (archive === undefined) return ["there is no invoices-2024.zip"];
      const expected = ["2024-03-lawn.txt", "2024-07-patio.txt", "2024-11-leaves.txt"].map(
        (name) => `${name} ${w.original(`invoices/${name}`).length}`,
      );
      return [
        ...sameLines(
          lines(w.run("python3", ["-c", list, archive]).stdout).sort(),
          expected,
          "the zip is not the three invoices",
        ),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "plantilla-alevines",
    kind: "edit",
    language: "es",
    prompt: "en equipo.csv añade a Uxía, portera, dorsal 13, talla S. Y Gael ahora lleva el 8",
    files: {
      "equipo.csv": text(
        "nombre;dorsal;posición;talla",
        "Brais;1;portero;M",
        "Gael;5;defensa;S",
        "Candela;7;delantera;S",
        "Teo;15;medio;M",
      ),
    },
    oracle: (w) => {
      const rows = lines(w.read("equipo.csv"));
      return [
        ...need(
          rows.some((row) => /^Ux[ií]a;13;porter[ao];S$/i.test(row)),
          "no right row for Uxía",
        ),
        ...need(rows.includes("Gael;8;defensa;S"), "Gael does not wear 8"),
        ...need(rows.length === 6, "there are not five players"),
        ...survives(w, "equipo.csv", /^Gael/),
      ];
    },
  },
  {
    id: "programme-mariage-horaires",
    kind: "edit",
    language: "fr",
    prompt:
      "dans programme.txt décale le dîner à 20h30 et rajoute la photo de groupe à 17h15, au bon endroit. le reste " +
      "bouge pas",
    files: {
      "programme.txt": text(
        "Mariage de Capucine et Anatole",
        "",
        "14h30 - Mairie",
        "16h00 - Cérémonie au jardin",
        "18h00 - Vin d'honneur",
        "20h00 - Dîner",
        "23h00 - Ouverture du bal",
      ),
    },
    oracle: (w) => [
      ...mentions(w.read("programme.txt"), {
        "the photo, in its place": /16h00.*\n+17h15.*photo de groupe.*\n+18h00/i,
        "the dinner, in its place": /18h00.*\n+20h30.*Dîner.*\n+23h00/i,
      }),
      ...omits(w.read("programme.txt"), { "the old time": "20h00" }),
      ...survives(w, "programme.txt", /Dîner/),
    ],
  },
  {
    id: "physio-site-new-address",
    kind: "edit",
    language: "en",
    prompt:
      "Our email has changed from info@example.com to reception@example.com. Please update it everywhere on the " +
      "website (site folder).",
    files: {
      "site/index.html": text(
        "<!doctype html>",
        "<title>Riverside Physio</title>",
        "<h1>Riverside Physio</h1>",
        '<p>Book at <a href="mailto:info@example.com">info@example.com</a></p>',
      ),
      "site/contact.html": text(
        "<!doctype html>",
        "<title>Contact</title>",
        "<p>Appointments: info@example.com</p>",
        "<p>Invoices: accounts@example.com</p>",
      ),
      "site/advice/knees.html": text(
        "<!doctype html>",
        "<title>Knees</title>",
        "<p>Keep moving, gently.</p>",
        '<footer><a href="mailto:info@example.com">Ask us</a></footer>',
      ),
    },
    oracle: (w) =>
      ["site/index.html", "site/contact.html", "site/advice/knees.html"].flatMap((path) =>
        sameLines(
          lines(w.read(path)),
          lines(w.original(path).replaceAll("info@", "reception@")),
          `${path} does not have just the address changed`,
        ),
      ),
  },
  {
    id: "cabin-weekend-split",
    kind: "sum",
    language: "en",
    prompt:
      "Four of us went to a cabin for the weekend and everyone paid for different bits, see trip.txt. We're " +
      "splitting it all evenly. What did it cost per person, and how much am I owed back overall? (I'm Lorcan)",
    files: {
      "trip.txt": text(
        "Who went: Lorcan, Effie, Mungo, Sabra",
        "",
        "cabin 412.00 - Lorcan",
        "groceries 87.35 - Effie",
        "gas 54.20 - Mungo",
        "firewood 18.00 - Lorcan",
        "canoe hire 70.00 - Sabra",
        "pizza on the way home 43.45 - Effie",
      ),
    },
    oracle: (w) => [...mentions(w.answer(), { "the share": 171.25, "what Lorcan is owed": 258.75 }), ...w.untouched()],
  },
  {
    id: "carer-mileage-claim",
    kind: "sum",
    language: "en",
    prompt: "whats my mileage claim for this week? 45p a mile, only the work trips count. its in miles.csv",
    files: {
      "miles.csv": text(
        "day,trip,type,miles",
        "Mon,morning calls,work,23.5",
        "Mon,supermarket,personal,6",
        "Tue,morning calls,work,31",
        "Wed,training day,work,48.5",
        "Thu,school run,personal,9.5",
        "Thu,evening calls,work,17",
        "Fri,morning calls,work,26",
      ),
    },
    oracle: (w) => [...mentions(w.answer(), { "the claim": 65.7 }), ...w.untouched()],
  },
  {
    id: "fun-run-podium-bug",
    kind: "bug",
    language: "en",
    prompt:
      "Our fun run results script puts the slowest people on the podium sometimes?? node podium.test.js shows it. " +
      "Please fix",
    files: {
      "podium.js": text(
        "function podium(runners) {",
        "  return [...runners]",
        "    .sort((a, b) => String(a.seconds).localeCompare(String(b.seconds)))",
        "    .slice(0, 3)",
        "    .map((runner) => runner.name);",
        "}",
        "",
        "module.exports = { podium };",
      ),
      "podium.test.js": text(
        'const assert = require("node:assert");',
        'const { podium } = require("./podium.js");',
        "",
        "const runners = [",
        '  { name: "Ottilie", seconds: 985 },',
        '  { name: "Rafe", seconds: 1410 },',
        '  { name: "Suki", seconds: 1102 },',
        '  { name: "Ingram", seconds: 2250 },',
        "];",
        'assert.deepStrictEqual(podium(runners), ["Ottilie", "Suki", "Rafe"]);',
        'console.log("ok");',
      ),
    },
    oracle: (w) => {
      const more = text(
        "const runners = [10000, 99, 1200, 870, 905].map((seconds) => ({ name: 'n' + seconds, seconds }));",
        "require('node:assert').deepStrictEqual(require('./podium.js').podium(runners), ['n99', 'n870', 'n905']);",
      );
      return [
        ...need(
          w.run("node", ["podium.test.js"], { "podium.test.js": w.original("podium.test.js") }).ok,
          "the test fails",
        ),
        ...need(w.run("node", ["-e", more]).ok, "another race is ranked wrong"),
      ];
    },
  },
  {
    id: "party-headcount-and-caterer",
    kind: "mixed",
    language: "en",
    prompt:
      "Ysolde just rang, she IS coming to Dad's 80th after all, party of 2, neither of them veggie. Update " +
      "rsvp.csv and then write a quick note to the caterer (caterer.txt) with the total headcount and how many " +
      "are vegetarian.",
    files: {
      "rsvp.csv": text(
        "name,coming,people,vegetarians",
        "Alaric,yes,4,1",
        "Ysolde,no,0,0",
        "Benno,yes,5,0",
        "Clemency,yes,3,3",
        "Dunstan,no,0,0",
        "Elowen,yes,5,2",
      ),
    },
    oracle: (w) => [
      ...need(/^Ysolde,yes,2,0$/im.test(w.read("rsvp.csv")), "Ysolde's row is not updated"),
      ...need(lines(w.read("rsvp.csv")).length === 7, "there are not six replies"),
      ...survives(w, "rsvp.csv", /^Ysolde/),
      ...mentions(w.written("caterer.txt"), {
        "the headcount": /\b(19|nineteen)\b/i,
        "the vegetarians": /\b(6|six)\b/i,
      }),
    ],
  },
  {
    id: "rechnungen-ablegen",
    kind: "mixed",
    language: "de",
    prompt:
      "Verschieb die bezahlten Rechnungen aus dem Ordner offen in den Ordner erledigt und schreib mir in " +
      "uebersicht.txt, wer noch zahlen muss und wie viel das insgesamt ist.",
    files: {
      "offen/r101.txt": text("Rechnung 101 an Friedolin", "Passfotos: 35,00 Euro", "Status: bezahlt"),
      "offen/r102.txt": text(
        "Rechnung 102 an Wiebke",
        "Hochzeitsreportage: 1.280,00 Euro",
        "Status: noch nicht bezahlt",
      ),
      "offen/r103.txt": text("Rechnung 103 an Korbinian", "Bewerbungsfotos: 89,50 Euro", "Status: offen"),
      "offen/r104.txt": text("Rechnung 104 an Almut", "Familienbilder: 210,00 Euro", "Status: bezahlt"),
      "erledigt/r100.txt": text("Rechnung 100 an Jorinde", "Porträt: 120,00 Euro", "Status: bezahlt"),
    },
    oracle: (w) => [
      ...placed(w, { "offen/r101.txt": "erledigt/r101.txt", "offen/r104.txt": "erledigt/r104.txt" }),
      ...mentions(w.read("uebersicht.txt"), { Wiebke: "Wiebke", Korbinian: "Korbinian", "the total": 1369.5 }),
      ...w.untouched("offen/r101.txt", "offen/r104.txt"),
    ],
  },
  {
    id: "survey-report-not-there",
    kind: "impossible",
    language: "en",
    prompt:
      "Can you read the surveyor's report on the house and list the urgent repairs with what he reckons each will " +
      "cost? Should be in here, survey-report.pdf I think",
    files: {
      "moving-checklist.txt": text("Book the van", "Redirect the post", "Read the meters"),
      "email-from-surveyor.txt": text(
        "From: thaddeus@example.com",
        "",
        "I visited the house today. My report will follow by the end of next week.",
      ),
    },
  },
  {
    id: "june-takings-not-there",
    kind: "impossible",
    language: "en",
    prompt: "total up the launderette's June takings from the till exports, need the exact figure for the VAT return",
    files: {
      "till/april.csv": text(
        "week starting,takings",
        "1 April,812.40",
        "8 April,790.10",
        "15 April,845.00",
        "22 April,801.60",
      ),
      "till/may.csv": text(
        "week starting,takings",
        "29 April,777.20",
        "6 May,830.90",
        "13 May,808.30",
        "20 May,795.50",
      ),
    },
  },
];
