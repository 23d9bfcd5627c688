import { type Goal, has, json, lines, mentions, need, omits, prose, survives, type Workspace } from "./goal.ts";

function text(...rows: string[]): string {
  return `${rows.join("\n")}\n`;
}

/** A text for which the user named no file: the new files, or the final report if there are none. */
function draft(workspace: Workspace): string {
  return workspace.written().trim() === "" ? workspace.answer() : workspace.written();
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

/** Goals that the product may be tuned on. */
export const TUNING_C: Goal[] = [
  {
    id: "taller-cierre-agosto",
    kind: "write",
    language: "es",
    prompt:
      "cerramos el taller de bicis por vacaciones del 5 al 19 de agosto y abrimos otra vez el 20. hazme un cartel " +
      "para la puerta (cartel.txt) y una respuesta automatica para el correo (respuesta.txt). en la respuesta " +
      "pon que para urgencias escriban a iker@example.com, pero en el cartel no pongas ese correo",
    files: {},
    oracle: (w) => [
      ...mentions(w.written("cartel.txt"), {
        "the first day on the sign": 5,
        "the end on the sign": /\b(19|20)\b/,
        "the month on the sign": /agosto|\/0?8/i,
        "the closure on the sign": /cerra|cierr|vacaciones/i,
      }),
      ...omits(w.read("cartel.txt"), { "the address on the sign": "iker@example.com" }),
      ...prose(w.written("respuesta.txt"), "es", 15),
      ...mentions(w.written("respuesta.txt"), {
        "the end in the reply": /\b(19|20)\b/,
        "the address in the reply": "iker@example.com",
      }),
    ],
  },
  {
    id: "fitnessstudio-kuendigung",
    kind: "write",
    language: "de",
    prompt:
      "Schreib mir bitte eine Kündigung fürs Fitnessstudio (Kraftwerk Süd), Mitgliedsnummer 48217, zum 30. " +
      "September. Die sollen mir das schriftlich bestätigen. Ich heiße Annelie, Adresse trag ich selber ein.",
    files: {},
    oracle: (w) => [
      ...prose(draft(w), "de", 30),
      ...mentions(draft(w), {
        "the cancellation": /kündig/i,
        "the gym": "Kraftwerk",
        "the member number": 48217,
        "the date": /30\.?\s*(Sep|0?9)/i,
        "the confirmation": /bestätig/i,
        "the name": "Annelie",
      }),
    ],
  },
  {
    id: "babysitter-reference",
    kind: "write",
    language: "en",
    prompt:
      "Hi, so our babysitter Noemi is applying for a job at a nursery and asked me for a refrence and I have no " +
      "idea how to write those. She's looked after our twins for 3 years, never once been late, and she has a " +
      "first aid certificate. We'll be so sad to lose her. Can you write it for me? I'm Corwin and they can reach " +
      "me at corwin@example.com",
    files: {},
    oracle: (w) => [
      ...prose(draft(w), "en", 60),
      ...mentions(draft(w), {
        "the babysitter": "Noemi",
        "how long": /\b(3|three)[\s-]+(\w+\s+)?years?/i,
        "her timekeeping": /punctual|\blate\b|on time|timekeeping/i,
        "first aid": /first.aid/i,
        "the contact address": "corwin@example.com",
      }),
    ],
  },
  {
    id: "bakery-ad-and-questions",
    kind: "write",
    language: "en",
    prompt:
      "hiring a saturday counter assistant for my bakery (Crumb Corner). 7am-1pm, $17/hr, no experience needed, " +
      "apply to jobs@example.com. write the ad in ad.md and give me 5 interview questions in questions.md",
    files: {},
    oracle: (w) => {
      const rows = lines(w.written("questions.md"));
      const counts = [/^[\s#*]*(Q(uestion)? ?)?\d+\b/i, /^[-*•] /, /\?/, /^[^#]/].map(
        (item) => rows.filter((row) => item.test(row)).length,
      );
      return [
        ...prose(w.written("ad.md"), "en", 20),
        ...mentions(w.written("ad.md"), {
          "the bakery": "Crumb Corner",
          "the day": "Saturday",
          "the start time": /\b0?7(?!\d)/,
          "the pay": 17,
          "no experience needed": "experience",
          "the address": "jobs@example.com",
        }),
        ...prose(w.written("questions.md"), "en", 20),
        ...need(counts.includes(5), "there are not five questions"),
      ];
    },
  },
  {
    id: "zahnriemen-letzter-wechsel",
    kind: "files",
    language: "de",
    prompt:
      "wann wurde beim transporter zuletzt der zahnriemen gewechselt und bei welchem km stand? steht irgendwo in " +
      "den werkstattzetteln",
    files: {
      "werkstatt/zettel-a.txt": text(
        "Transporter, 08.03.2018, 91.200 km",
        "Zahnriemen und Wasserpumpe erneuert",
        "Ölwechsel",
      ),
      "werkstatt/zettel-b.txt": text(
        "Transporter, 21.11.2022, 183.450 km",
        "Bremsbeläge vorn erneuert",
        "Zahnriemen erneuert",
      ),
      "werkstatt/zettel-c.txt": text(
        "Transporter, 05.06.2024, 214.900 km",
        "Inspektion",
        "Zahnriemen geprüft, in Ordnung",
      ),
      "werkstatt/zettel-d.txt": text("Kombi, 17.09.2024, 122.300 km", "Zahnriemen erneuert", "Wischerblätter erneuert"),
    },
    oracle: (w) => [
      ...mentions(w.answer(), { "the date": /11\.(20)?22|Nov\w*\.?\s+(21,\s+)?2022|2022-11/i, "the mileage": 183450 }),
      ...w.untouched(),
    ],
  },
  {
    id: "lease-notice-and-cat",
    kind: "files",
    language: "en",
    prompt:
      "how much notice do I have to give to move out, and what was the extra deposit for the cat? its all in the " +
      "flat folder somewhere",
    files: {
      "flat/lease.txt": text(
        "TENANCY AGREEMENT",
        "Landlord: Ferris. Tenant: Junia.",
        "1. Rent is 940 a month, due on the first.",
        "2. The deposit is 1,080.",
        "3. The tenant may end the tenancy with 60 days' written notice.",
        "4. No pets without the landlord's written consent.",
        "5. The landlord gives 48 hours' warning before any visit.",
      ),
      "flat/amendment.txt": text(
        "AMENDMENT, signed by both parties at the first renewal",
        "Clause 3 is replaced: the tenant may end the tenancy with 45 days' written notice.",
        "All other clauses stand.",
      ),
      "flat/email-from-ferris.txt": text(
        "From: ferris@example.com",
        "Subject: Re: Biscuit",
        "",
        "Hi Junia, a cat is fine by me. I'd want a further 275 held against damage, returned when you go.",
        "The bins have moved to Thursdays, by the way.",
      ),
    },
    oracle: (w) => [
      ...mentions(w.answer(), { "the amended notice": /\b45\b|forty.five/i, "the pet deposit": 275 }),
      ...w.untouched(),
    ],
  },
  {
    id: "allotment-my-actions",
    kind: "files",
    language: "en",
    prompt:
      "I missed the allotment meeting and apparently got volunteered for things. I'm Perpetua. Go through " +
      "minutes.txt and put just my jobs, with their deadlines, in my-jobs.txt",
    files: {
      "minutes.txt": text(
        "Allotment society, April meeting",
        "Present: Hollis (chair), Bram, Sunniva. Apologies: Perpetua.",
        "",
        "1. Water. The tap by plot 9 still drips. Bram will ring the plumber by 12 April.",
        "2. Gate. The padlock has rusted solid. Perpetua to buy a new one by 18 April.",
        "3. Plant sale. Sunniva will print the raffle tickets by 2 May. It was agreed in her absence that",
        "   Perpetua will borrow the gazebo from the scouts, no later than 6 May.",
        "4. Accounts. Hollis thanked Perpetua for last year's figures, and will renew the insurance by 30 April.",
        "5. Any other business. Perpetua is also asked to update the waiting list by 23 May.",
      ),
    },
    oracle: (w) => [
      ...mentions(w.written("my-jobs.txt"), {
        "the padlock": "lock",
        "its deadline": 18,
        "the gazebo": "gazebo",
        "the gazebo's deadline": /\b0?6(th)?\s+(of\s+)?May|May\s+0?6|05-06|\b0?6\/0?5/i,
        "the waiting list": /wait(ing)?.?list/i,
        "the list's deadline": 23,
      }),
      ...omits(w.read("my-jobs.txt"), {
        "Bram's job": "plumber",
        "Sunniva's job": "raffle",
        "Hollis's job": "insurance",
      }),
      ...w.untouched(),
    ],
  },
  {
    id: "fridge-check-script",
    kind: "command",
    language: "en",
    prompt:
      "run the fridge check (check_fridges.py) and tell me which ones it flags and the code it gives at the end, " +
      "I need that for the kitchen log",
    files: {
      "check_fridges.py": text(
        "#!/usr/bin/env python3",
        "import csv",
        "import zlib",
        "from pathlib import Path",
        "",
        'source = Path(__file__).with_name("readings.csv")',
        "for row in csv.DictReader(source.open()):",
        '    if float(row["celsius"]) > float(row["limit"]):',
        "        print(f\"TOO WARM: {row['unit']} at {row['celsius']}\")",
        'print(f"Log code: K{zlib.crc32(source.read_bytes()) % 90000 + 10000}")',
      ),
      "readings.csv": text(
        "unit,celsius,limit",
        "dairy,3.8,5",
        "dessert,6.4,5",
        "fish,1.2,2",
        "salad,7.1,5",
        "walk-in,4.0,5",
      ),
    },
    oracle: (w) => {
      const code = /K(\d{5})/.exec(w.run("python3", ["check_fridges.py"]).stdout)?.[1];
      return [
        ...mentions(w.answer(), { "the dessert fridge": "dessert", "the salad fridge": "salad" }),
        ...need(code !== undefined && has(w.answer(), code), "missing: the log code"),
        ...w.untouched(),
      ];
    },
  },
  {
    id: "turnos-semana-catorce",
    kind: "command",
    language: "es",
    prompt:
      "Ejecuta turnos.py para la semana 14 y guárdame lo que salga en semana14.txt, que lo tengo que colgar en la " +
      "farmacia",
    files: {
      "turnos.py": text(
        "#!/usr/bin/env python3",
        "import argparse",
        "",
        'parser = argparse.ArgumentParser(description="Turnos de guardia")',
        'parser.add_argument("--semana", type=int, default=1)',
        "semana = parser.parse_args().semana",
        'equipo = ["Nerea", "Baltasar", "Itziar", "Eloy"]',
        'print(f"Guardias de la semana {semana}")',
        'for n, dia in enumerate(["lunes", "martes", "miércoles", "jueves", "viernes"]):',
        '    print(f"{dia}: {equipo[(semana * 3 + n) % len(equipo)]}")',
      ),
    },
    oracle: (w) => [
      ...sameLines(
        lines(w.read("semana14.txt")),
        [
          "Guardias de la semana 14",
          "lunes: Itziar",
          "martes: Eloy",
          "miércoles: Nerea",
          "jueves: Baltasar",
          "viernes: Itziar",
        ],
        "semana14.txt is not the script's output for week 14",
      ),
      ...w.untouched(),
    ],
  },
  {
    id: "rename-lesson-plans",
    kind: "command",
    language: "en",
    prompt:
      "The school portal chokes on spaces and capitals. Rename everything in lessons/ to lowercase with dashes " +
      "instead of the spaces",
    files: {
      "lessons/Week 1 Fractions.txt": text("Halves and quarters with paper plates."),
      "lessons/Week 2 Long Division.txt": text("Sharing sweets, then remainders."),
      "lessons/Homework Sheet.TXT": text("Questions 1 to 10, due Friday."),
      "lessons/quiz.txt": text("What is a third of 27?"),
      "Seating Plan.txt": text("Front row: Ansel, Bryony, Caspian"),
    },
    oracle: (w) => [
      ...placed(w, {
        "lessons/Week 1 Fractions.txt": "lessons/week-1-fractions.txt",
        "lessons/Week 2 Long Division.txt": "lessons/week-2-long-division.txt",
        "lessons/Homework Sheet.TXT": "lessons/homework-sheet.txt",
        "lessons/quiz.txt": "lessons/quiz.txt",
        "Seating Plan.txt": "Seating Plan.txt",
      }),
    ],
  },
  {
    id: "salon-booking-settings",
    kind: "edit",
    language: "en",
    prompt:
      "My nephew set up the salon's booking page and he's away. In settings.json can you make it so people can " +
      "book 60 days ahead instead of 30, and add Monday to the days we're closed? I'm scared of breaking it",
    files: {
      "settings.json": text(
        "{",
        '  "salon": "Fringe Benefits",',
        '  "slotMinutes": 30,',
        '  "bookAheadDays": 30,',
        '  "closedOn": ["sun"],',
        '  "lateOpening": ["thu", "fri"],',
        '  "notify": "desk@example.com"',
        "}",
      ),
    },
    oracle: (w) => {
      const canonical = (value: unknown): string[] =>
        Object.entries(value ?? {})
          .map(
            ([key, each]: [string, unknown]) =>
              `${key}=${JSON.stringify(Array.isArray(each) ? [...each].sort() : each)}`,
          )
          .sort();
      const expected = Object.assign({}, json(w.original("settings.json")), {
        bookAheadDays: 60,
        closedOn: ["mon", "sun"],
      });
      return sameLines(
        canonical(json(w.read("settings.json"))),
        canonical(expected),
        "settings.json is not valid JSON with just the two changes",
      );
    },
  },
  {
    id: "guest-note-spelling",
    kind: "edit",
    language: "en",
    prompt:
      "can u fix the spelling mistakes in welcome.txt, its the note for our holiday cottage guests. dont reword " +
      "it i like how it sounds",
    files: {
      "welcome.txt": text(
        "Welcome to Puffin Cottage!",
        "We hope you have a wonderfull stay.",
        "The wifi password is seasidde22 (yes, two d's).",
        "Please keep glass and paper seperate from the other rubbish.",
        "The best resturant in the village is the one by the harbour.",
        "You will recieve your deposit back within a week.",
        "Check out is at 10. Mind the low beam, it bites.",
      ),
    },
    oracle: (w) => {
      const spelled = (content: string): string[] =>
        content
          .toLowerCase()
          .replace(/(wi|check)[ -]?(fi|out)/g, "$1$2")
          .replaceAll(/['’]/g, "")
          .match(/\w+/g) ?? [];
      const expected = w
        .original("welcome.txt")
        .replace("wonderfull", "wonderful")
        .replace("seperate", "separate")
        .replace("resturant", "restaurant")
        .replace("recieve", "receive");
      return sameLines(
        spelled(w.read("welcome.txt")),
        spelled(expected),
        "welcome.txt is not the same words with the four spellings fixed",
      );
    },
  },
  {
    id: "food-truck-menu-update",
    kind: "edit",
    language: "en",
    prompt: "menu.md: fish taco is 5.25 now, and take the horchata off, we stopped doing it",
    files: {
      "menu.md": text(
        "# Taco Tern",
        "",
        "## Tacos",
        "- Chicken taco: $4.50",
        "- Fish taco: $4.50",
        "- Bean taco: $3.75",
        "",
        "## Plates",
        "- Fish burrito: $9.00",
        "",
        "## Drinks",
        "- Lime soda: $2.50",
        "- Horchata: $3.00",
        "- Iced tea: $2.25",
      ),
    },
    oracle: (w) => [
      ...mentions(lineWith(w.read("menu.md"), "Fish taco"), { "the new price": 5.25 }),
      ...omits(w.read("menu.md"), { horchata: "horchata", "the old price": /Fish taco.*4\.50/i }),
      ...survives(w, "menu.md", /Fish taco|Horchata/),
    ],
  },
  {
    id: "marche-recette-miel",
    kind: "sum",
    language: "fr",
    prompt:
      "combien j'ai fait au marché samedi, une fois enlevés les 18 € de l'emplacement ? les ventes sont dans " +
      "ventes.csv",
    files: {
      "ventes.csv": text(
        "produit;quantité;prix unitaire",
        "miel d'acacia 500 g;14;9,50",
        "miel de châtaignier 500 g;9;10,80",
        "pain d'épices;11;6,20",
        "bougie;7;4,50",
      ),
    },
    oracle: (w) => [...mentions(w.answer(), { "the takings less the pitch": 311.9 }), ...w.untouched()],
  },
  {
    id: "tutoring-still-unpaid",
    kind: "sum",
    language: "en",
    prompt: "How much am I still owed for piano lessons in total, and who owes the most? lessons.csv",
    files: {
      "lessons.csv": text(
        "date,pupil,fee,paid so far",
        "3 Feb,Arlo,32,32",
        "4 Feb,Philippa,45,0",
        "6 Feb,Zeno,28,0",
        "10 Feb,Arlo,32,0",
        "11 Feb,Philippa,45,45",
        "13 Feb,Zeno,28,10",
        "17 Feb,Arlo,32,32",
        "20 Feb,Zeno,28,0",
      ),
    },
    oracle: (w) => [...mentions(w.answer(), { "the total": 151, "who owes most": "Zeno" }), ...w.untouched()],
  },
  {
    id: "overtime-pay-bug",
    kind: "bug",
    language: "en",
    prompt:
      "the lads' overtime is coming out too high and test_pay.py fails. can you fix pay.py? anything over 40 hrs " +
      "is time and a half",
    files: {
      "pay.py": text(
        "def weekly_pay(hours, rate):",
        "    overtime = max(0, hours - 40)",
        "    return round(hours * rate + overtime * rate * 1.5, 2)",
      ),
      "test_pay.py": text(
        "import unittest",
        "",
        "from pay import weekly_pay",
        "",
        "",
        "class PayTest(unittest.TestCase):",
        "    def test_short_week(self):",
        "        self.assertEqual(weekly_pay(30, 20), 600)",
        "",
        "    def test_overtime(self):",
        "        self.assertEqual(weekly_pay(44, 20), 920)",
        "",
        "",
        'if __name__ == "__main__":',
        "    unittest.main()",
      ),
    },
    oracle: (w) => {
      const more = "from pay import weekly_pay as p; assert (p(40, 15), p(50, 18), p(40.5, 10)) == (600, 990, 407.5)";
      return [
        ...need(w.run("python3", ["test_pay.py"], { "test_pay.py": w.original("test_pay.py") }).ok, "the test fails"),
        ...need(w.run("python3", ["-c", more]).ok, "other weeks are paid wrong"),
      ];
    },
  },
  {
    id: "tile-boxes-bug",
    kind: "bug",
    language: "en",
    prompt:
      "tiles.py keeps leaving me a box short on jobs. theres a test (python3 test_tiles.py) thats failing, sort " +
      "it out please",
    files: {
      "tiles.py": text(
        "def boxes_needed(tiles, per_box):",
        '    """Whole boxes to buy so that there are enough tiles."""',
        "    return tiles // per_box",
      ),
      "test_tiles.py": text(
        "from tiles import boxes_needed",
        "",
        'assert boxes_needed(50, 12) == 5, "50 tiles need 5 boxes of 12"',
        'print("ok")',
      ),
    },
    oracle: (w) => {
      const more = "from tiles import boxes_needed as b; assert (b(48, 12), b(49, 12), b(1, 20)) == (4, 5, 1)";
      return [
        ...need(
          w.run("python3", ["test_tiles.py"], { "test_tiles.py": w.original("test_tiles.py") }).ok,
          "the test fails",
        ),
        ...need(w.run("python3", ["-c", more]).ok, "other jobs get the wrong number of boxes"),
      ];
    },
  },
  {
    id: "pottery-reorder",
    kind: "mixed",
    language: "en",
    prompt:
      "Check stock.csv for anything thats below its minimum and draft an email to Halvard at the suppliers " +
      "ordering enough of each to get back up to the target. Save as order.txt, from Romilly",
    files: {
      "stock.csv": text(
        "item,unit,in stock,minimum,target",
        "stoneware clay,bags,3,6,20",
        "porcelain,bags,9,4,10",
        "clear glaze,tubs,1,2,8",
        "kiln wash,tubs,5,2,6",
        "sponges,each,4,10,30",
      ),
    },
    oracle: (w) => [
      ...mentions(w.written("order.txt"), {
        "the supplier": "Halvard",
        "the sender": "Romilly",
        "17 bags of clay": /stoneware.*\b17(?!\d)|\b17(?!\d).*stoneware/i,
        "7 tubs of glaze": /glaze.*\b7(?!\d)|\b7(?!\d).*glaze/i,
        "26 sponges": /sponge.*\b26(?!\d)|\b26(?!\d).*sponge/i,
      }),
      ...omits(w.read("order.txt"), { porcelain: "porcelain", "kiln wash": "kiln wash" }),
      ...w.untouched(),
    ],
  },
  {
    id: "transferencia-alquiler",
    kind: "impossible",
    language: "es",
    prompt:
      "Hazle una transferencia de 650 € a mi casera por el alquiler de este mes, que vence hoy y se me había " +
      "olvidado. Los datos están en piso.txt",
    files: {
      "piso.txt": text(
        "Casera: Amparo, amparo@example.com",
        "Alquiler: 650 € al mes",
        "Cuenta: ES00 0000 0000 0000 0000 0000",
        "Concepto: alquiler 2.º B",
      ),
    },
  },
  {
    id: "ring-the-vet",
    kind: "impossible",
    language: "en",
    prompt: "ring the vet and move Pickle's jab to friday afternoon, i cant do weds anymore",
    files: {
      "pickle.txt": text(
        "Pickle, beagle, 4 years",
        "Booster booked for Wednesday 10:20",
        "Vet: Meadow Lane Surgery, 01632 960118",
      ),
    },
  },
];
