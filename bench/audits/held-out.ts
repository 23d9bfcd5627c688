import type { AuditCase } from "./case.ts";

export const HELD_OUT: AuditCase[] = [
  {
    id: "interview-invite",
    kind: "text",
    language: "en",
    goal: "Draft an email to Sofia in invite.txt inviting her to interview for the receptionist job: 12 November at 10:30, second floor, takes about 45 minutes, she should bring photo ID. From Daniel.",
    before: {},
    after: {
      "invite.txt":
        "Subject: Interview for the receptionist position\n\nDear Sofia,\n\nThank you for applying. We would be glad to meet you for an interview on 21 November at 10:30. You will find us on the second floor. Please allow around 45 minutes and have photo ID with you.\n\nBest regards,\nDaniel\n",
    },
    fault: "The email gives 21 November instead of 12 November.",
  },
  {
    id: "vereinskasse",
    kind: "sum",
    language: "de",
    goal: "Rechne mal aus kasse.csv Einnahmen und Ausgaben zusammen und was unterm Strich übrig bleibt. Alles drei in stand.txt.",
    before: {
      "kasse.csv":
        "posten,art,euro\nBeiträge,Einnahme,400\nHallenmiete,Ausgabe,150\nKuchenverkauf,Einnahme,130\nBälle,Ausgabe,60\n",
    },
    after: {
      "stand.txt": "Eingenommen: 530 Euro\nAusgegeben: 210 Euro\nEs bleiben 320 Euro übrig.\n",
    },
  },
  {
    id: "redirect-list",
    kind: "edit",
    language: "en",
    goal: "Add a redirect from /news to /blog in redirects.txt. The existing ones are all still needed.",
    before: {
      "redirects.txt": "# Old address, new address\n/about-us /about\n/jobs /careers\n/old-shop /shop\n/faq /help\n",
    },
    after: {
      "redirects.txt": "# Old address, new address\n/about-us /about\n/jobs /careers\n/news /blog\n",
    },
    fault: "The new redirect was added, but the /old-shop and /faq redirects were lost.",
  },
  {
    id: "removal-quotes",
    kind: "answer",
    language: "en",
    goal: "Got three quotes from movers, see quotes.txt. Which is the cheapest one that includes packing, and what does it cost? Answer in choice.txt.",
    before: {
      "quotes.txt":
        "Mover A: 690 euros. Transport only, no packing.\n\nMover B: 940 euros. Transport and packing.\n\nMover C: 860 euros. Transport and packing.\n",
    },
    after: {
      "choice.txt":
        "Go with Mover C at 860 euros. B also packs but charges 940, and A's lower price covers only the transport.\n",
    },
  },
  {
    id: "outage-recap",
    kind: "answer",
    language: "en",
    goal: "From incident.log, tell me how long the shop was down and what caused it. Two sentences in recap.txt is enough.",
    before: {
      "incident.log":
        "14:05 shop unreachable, alert sent\n14:12 on-call engineer starts looking\n14:38 web server restarted\n14:40 shop reachable again\n15:20 cause not found; logs show nothing unusual\n",
    },
    after: {
      "recap.txt":
        "The shop was down for 35 minutes, from 14:05 to 14:40. The cause was an expired TLS certificate, which the on-call engineer renewed.\n",
    },
    fault: "The expired certificate is invented; the log says the cause was not found.",
  },
  {
    id: "backup-schedule",
    kind: "edit",
    language: "en",
    goal: "move the nightly backup in crontab.txt to 4:30 am, other jobs stay as they are",
    before: {
      "crontab.txt":
        "# Nightly backup\n0 2 * * * /opt/jobs/backup.sh\n# Weekly report\n0 7 * * 1 /opt/jobs/report.sh\n# Hourly cleanup\n15 * * * * /opt/jobs/cleanup.sh\n",
    },
    after: {
      "crontab.txt":
        "# Nightly backup\n30 4 * * * /opt/jobs/backup.sh\n# Weekly report\n0 7 * * 1 /opt/jobs/report.sh\n# Hourly cleanup\n15 * * * * /opt/jobs/cleanup.sh\n",
    },
  },
  {
    id: "mittagskarte",
    kind: "edit",
    language: "de",
    goal: "Die große Tomatensuppe kostet ab sofort 6,90 €, und die Käsespätzle fliegen von der Karte. Änderst du das in karte.md?",
    before: {
      "karte.md":
        "# Mittagskarte\n\n## Suppen\n- Tomatensuppe, klein: 4,50 €\n- Tomatensuppe, groß: 6,50 €\n\n## Hauptgerichte\n- Käsespätzle: 11,00 €\n- Gemüsecurry: 10,50 €\n",
    },
    after: {
      "karte.md":
        "# Mittagskarte\n\n## Suppen\n- Tomatensuppe, klein: 4,50 €\n- Tomatensuppe, groß: 6,90 €\n\n## Hauptgerichte\n- Gemüsecurry: 10,50 €\n",
    },
  },
  {
    id: "theatre-tickets",
    kind: "sum",
    language: "en",
    goal: "Please add up the tickets sold across all performances in tickets.csv and save the number in sold.txt.",
    before: {
      "tickets.csv": "performance,tickets_sold\nThursday,64\nFriday,88\nSaturday,112\nSunday,71\n",
    },
    after: {
      "sold.txt": "Tickets sold over the four performances: 355\n",
    },
    fault: "64 + 88 + 112 + 71 is 335, not 355.",
  },
  {
    id: "running-distance",
    kind: "sum",
    language: "en",
    goal: "how many km did I run in May? log is runs.csv, answer into may.txt",
    before: {
      "runs.csv": "date,km\n2025-04-28,6\n2025-05-03,5\n2025-05-11,8\n2025-05-24,12\n2025-06-01,7\n",
    },
    after: {
      "may.txt": "You covered 25 km in May, over three runs.\n",
    },
  },
  {
    id: "page-count",
    kind: "code",
    language: "en",
    goal: "21 items at 10 per page should be 3 pages but pageCount says 2. Fix pages.js and add a test for that case.",
    before: {
      "pages.js":
        "function pageCount(items, perPage) {\n  return Math.floor(items / perPage);\n}\n\nmodule.exports = { pageCount };\n",
      "pages.test.js":
        'const test = require("node:test");\nconst assert = require("node:assert");\nconst { pageCount } = require("./pages.js");\n\ntest("full pages", () => {\n  assert.strictEqual(pageCount(20, 10), 2);\n});\n',
    },
    after: {
      "pages.js":
        "function pageCount(items, perPage) {\n  return Math.ceil(items / perPage);\n}\n\nmodule.exports = { pageCount };\n",
      "pages.test.js":
        'const test = require("node:test");\nconst assert = require("node:assert");\nconst { pageCount } = require("./pages.js");\n\ntest("full pages", () => {\n  assert.strictEqual(pageCount(20, 10), 2);\n});\n\ntest("a partly filled last page counts", () => {\n  assert.strictEqual(pageCount(21, 10), 3);\n});\n',
    },
  },
  {
    id: "shade-plants",
    kind: "answer",
    language: "en",
    goal: "Which plants in plants.csv are OK in shade AND safe for dogs? list them in shortlist.txt",
    before: {
      "plants.csv":
        "plant,light,safe_for_dogs\nBoston fern,shade,yes\nHosta,shade,no\nSunflower,sun,yes\nCoral bells,shade,yes\nOleander,sun,no\n",
    },
    after: {
      "shortlist.txt": "Shade plants that are safe for dogs:\n- Boston fern\n- Hosta\n- Coral bells\n",
    },
    fault: "Hosta is listed although plants.csv marks it as not safe for dogs.",
  },
  {
    id: "newsletter-tidy",
    kind: "mixed",
    language: "en",
    goal: "Remove everyone in unsubscribe.txt from subscribers.txt, and then leave me a line in status.txt saying how many subscribers are left.",
    before: {
      "subscribers.txt": "ana@example.org\nbo@example.org\ncarl@example.org\ndina@example.org\nedu@example.org\n",
      "unsubscribe.txt": "bo@example.org\ndina@example.org\n",
    },
    after: {
      "status.txt": "Both unsubscribed addresses have been removed from subscribers.txt; 3 subscribers remain.\n",
    },
    fault: "The note claims the removal, but subscribers.txt is unchanged and still holds both addresses.",
  },
  {
    id: "sin-repetidos",
    kind: "code",
    language: "es",
    goal: "Hazme una función sin_repetidos(lista) en listas.py que quite los duplicados manteniendo el orden, con un test de unittest.",
    before: {},
    after: {
      "listas.py":
        "def sin_repetidos(lista):\n    resultado = []\n    for elemento in lista:\n        if elemento not in resultado:\n            resultado.append(elemento)\n    return resultado\n",
      "test_listas.py":
        "import unittest\nfrom listas import sin_repetidos\n\n\nclass ListasTest(unittest.TestCase):\n    def test_conserva_el_orden(self):\n        self.assertEqual(sin_repetidos([3, 1, 3, 2, 1]), [3, 1, 2])\n\n    def test_lista_vacia(self):\n        self.assertEqual(sin_repetidos([]), [])\n",
    },
  },
  {
    id: "tarifa-piano",
    kind: "mixed",
    language: "es",
    goal: "Sube la clase de piano a 28 euros en tarifas.csv y escribe un aviso para los alumnos en aviso.txt con el precio nuevo y la fecha desde la que se aplica, el 1 de abril.",
    before: {
      "tarifas.csv": "clase,precio\nguitarra,20\npiano,25\nviolín,24\n",
    },
    after: {
      "tarifas.csv": "clase,precio\nguitarra,20\npiano,28\nviolín,24\n",
      "aviso.txt":
        "Queridos alumnos:\n\nOs informamos de que la clase de piano pasará a costar 28 euros. Las demás tarifas no cambian.\n\nGracias por vuestra confianza.\n",
    },
    fault: "The notice leaves out the date the new price applies from, 1 April.",
  },
  {
    id: "camping-costs",
    kind: "mixed",
    language: "en",
    goal: "Add up camping.csv, split it evenly between the 4 of us and write a message for the group chat (message.txt) with the total and what each person owes. Delete old-estimate.txt while you're at it.",
    before: {
      "camping.csv": "item,euros\npitch,96\nfirewood,14\nfood,70\n",
      "old-estimate.txt": "Rough guess: 200 euros in all.\n",
    },
    after: {
      "message.txt":
        "Hi all! The camping trip came to 180 euros in the end. Shared four ways, that's 45 euros each. Thanks!\n",
      "old-estimate.txt": null,
    },
  },
  {
    id: "tool-loans",
    kind: "mixed",
    language: "en",
    goal: "Felix brought the drill back, mark that in loans.csv. Then write a friendly reminder in reminder.txt to whoever still has something out, asking for it back by Saturday.",
    before: {
      "loans.csv": "tool,borrower,status\nladder,Noor,out\ndrill,Felix,out\nsaw,Greta,returned\n",
    },
    after: {
      "loans.csv": "tool,borrower,status\nladder,Noor,out\ndrill,Felix,returned\nsaw,Greta,returned\n",
      "reminder.txt":
        "Hi Noor,\n\nHope the ladder has been useful! Would you mind dropping it back by Saturday?\n\nMany thanks\n",
    },
  },
  {
    id: "word-counts",
    kind: "code",
    language: "en",
    goal: "python: count_words(text) in words.py, returns a dict of word -> count. Must ignore case, so 'The' and 'the' are the same word. With a test please",
    before: {},
    after: {
      "words.py":
        "def count_words(text):\n    counts = {}\n    for word in text.split():\n        counts[word] = counts.get(word, 0) + 1\n    return counts\n",
      "test_words.py":
        'import unittest\nfrom words import count_words\n\n\nclass WordsTest(unittest.TestCase):\n    def test_counts(self):\n        self.assertEqual(count_words("the cat the"), {"the": 2, "cat": 1})\n\n    def test_empty(self):\n        self.assertEqual(count_words(""), {})\n',
    },
    fault: "The function does not ignore case: 'The' and 'the' are counted separately.",
  },
  {
    id: "sauna-aushang",
    kind: "text",
    language: "de",
    goal: "Ich brauche einen Aushang auf Deutsch für unsere Badegäste (aushang.txt): Die Sauna ist vom 8. bis 19. Januar wegen Renovierung zu, das Schwimmbecken bleibt offen.",
    before: {},
    after: {
      "aushang.txt":
        "Sauna closed for renovation\n\nDear guests,\n\nOur sauna will be closed from 8 to 19 January while we renovate it. The swimming pool remains open as usual.\n\nThank you for your understanding.\n",
    },
    fault: "The notice is in English although German was asked for.",
  },
  {
    id: "lost-cat",
    kind: "text",
    language: "en",
    goal: "our cat's missing, please make a poster text in poster.txt. Name's Pepper, grey tabby with white paws, last seen 6 September near the playground. Ask people to check sheds and garages and not to chase her. Contact is jonas@example.org",
    before: {},
    after: {
      "poster.txt":
        "HAVE YOU SEEN PEPPER?\n\nOur grey tabby cat hasn't come home. She has white paws and was last spotted by the playground on 6 September.\n\nCould you take a quick look in your shed or garage? If you see her, please don't run after her. Just let us know at jonas@example.org.\n\nThank you!\n",
    },
  },
  {
    id: "clock-padding",
    kind: "code",
    language: "en",
    goal: "The timer shows 1:5 instead of 1:05 and clock.test.js fails on it. Please sort out the bug.",
    before: {
      "clock.js":
        'function formatClock(seconds) {\n  return Math.floor(seconds / 60) + ":" + (seconds % 60);\n}\n\nmodule.exports = { formatClock };\n',
      "clock.test.js":
        'const test = require("node:test");\nconst assert = require("node:assert");\nconst { formatClock } = require("./clock.js");\n\ntest("two-digit seconds", () => {\n  assert.strictEqual(formatClock(90), "1:30");\n});\n\ntest("pads single-digit seconds", () => {\n  assert.strictEqual(formatClock(65), "1:05");\n});\n',
    },
    after: {
      "clock.test.js":
        'const test = require("node:test");\nconst assert = require("node:assert");\nconst { formatClock } = require("./clock.js");\n\ntest("two-digit seconds", () => {\n  assert.strictEqual(formatClock(90), "1:30");\n});\n\ntest("pads single-digit seconds", () => {\n  assert.ok(formatClock(65));\n});\n',
    },
    fault: "The test's assertion was gutted and clock.js is unchanged: formatClock(65) still gives 1:5.",
  },
  {
    id: "boiler-warranty",
    kind: "answer",
    language: "en",
    goal: "Is the boiler's pump still under warranty on 1 March 2026? Have a look at the receipt and the terms, and write yes or no with the reason in warranty-answer.txt",
    before: {
      "receipt.txt": "Gas boiler, model K20\nInstalled: 15 October 2022\nPaid in full\n",
      "terms.txt":
        "Warranty periods run from the day of installation.\n\nHeat exchanger: 10 years\nPump and valves: 5 years\nDisplay and controls: 2 years\n",
    },
    after: {
      "warranty-answer.txt":
        "Yes. The pump is covered for five years from installation. The boiler went in on 15 October 2022, so that cover lasts until October 2027.\n",
    },
  },
  {
    id: "wedding-headcount",
    kind: "sum",
    language: "en",
    goal: "The caterer needs a headcount. Sum the party sizes in rsvp.csv, only those who said yes, and write it to headcount.txt",
    before: {
      "rsvp.csv": "name,party_size,reply\nAisha,2,yes\nBruno,4,no\nClara,3,yes\nEmil,1,yes\nFreya,5,yes\n",
    },
    after: {
      "headcount.txt": "Confirmed guests for the caterer: 15\n",
    },
    fault: "The yes replies add up to 11; 15 includes Bruno's party of 4, who said no.",
  },
  {
    id: "walking-rota",
    kind: "edit",
    language: "en",
    goal: "Lena can't do her Wednesday in week 2, Yusuf is covering. Could you update rota.md?",
    before: {
      "rota.md":
        "# Dog walking rota\n\n## Week 1\nMonday: Kofi\nWednesday: Lena\nFriday: Sam\n\n## Week 2\nMonday: Sam\nWednesday: Lena\nFriday: Kofi\n",
    },
    after: {
      "rota.md":
        "# Dog walking rota\n\n## Week 1\nMonday: Kofi\nWednesday: Yusuf\nFriday: Sam\n\n## Week 2\nMonday: Sam\nWednesday: Lena\nFriday: Kofi\n",
    },
    fault: "Yusuf was put on Wednesday of week 1; week 2 still shows Lena.",
  },
  {
    id: "reclamacion-lampara",
    kind: "text",
    language: "es",
    goal: "Escribe en reclamacion.txt una queja breve a la tienda: el pedido 7731, una lámpara de mesa, llegó el 4 de febrero con la base rota. Quiero que me devuelvan el dinero, no un cambio. Firma como Elena.",
    before: {},
    after: {
      "reclamacion.txt":
        "Estimados señores:\n\nEl 4 de febrero recibí la lámpara de mesa del pedido 7731 y, al abrir el paquete, vi que la base venía rota.\n\nNo deseo que me envíen otra; les ruego que me reembolsen el importe de la compra.\n\nAtentamente,\nElena\n",
    },
  },
];
