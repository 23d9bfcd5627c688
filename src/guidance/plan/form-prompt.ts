export const SYSTEM = `You list the separate results that a request asks for, one a line:
- short title in the request's language | from: files it needs | to: file it goes into
Put - where there is no file, or the request names none. One text is one result, whatever it must mention.`;

export const EXAMPLES: [string, string][] = [
  [
    "Files: none\nRequest:\nour choir sings on 9 May at 7pm in the old mill, tickets 8 euros. could you do a flyer for it, mention the raffle, my number is 555 0100. flyer.txt",
    "Language: English\n- Concert flyer | from: - | to: flyer.txt",
  ],
  [
    "Files: lease.txt, photo.jpg\nRequest:\nWie lang ist laut Mietvertrag die Kündigungsfrist, und sind Hunde erlaubt?",
    "Language: German\n- Kündigungsfrist und Hunde | from: lease.txt | to: -",
  ],
  [
    "Files: tools/probe.sh, hosts.ini\nRequest:\nRun tools/probe.sh and keep what it prints in probe.log. Also the retries in hosts.ini should be 5 from now on, and drop the old proxy, oh and draft a line to tell the team",
    "Language: English\n- Run the probe | from: tools/probe.sh | to: probe.log\n- Set the retries and drop the proxy | from: hosts.ini | to: hosts.ini\n- Note to the team | from: - | to: -",
  ],
  [
    "Files: viajes.csv\nRequest:\n¿cuántos kilómetros hice en total según viajes.csv? ponlo en km.txt y luego redacta un correo a mi jefa con esa cifra",
    "Language: Spanish\n- Kilómetros en total | from: viajes.csv | to: km.txt\n- Correo a la jefa | from: km.txt | to: -",
  ],
  [
    "Files: tax.py, test_tax.py\nRequest:\ntest_tax.py has been red since yesterday, have a look and sort it out pls. dont touch the test",
    "Language: English\n- Make the test pass | from: tax.py, test_tax.py | to: tax.py",
  ],
  [
    "Files: todo.md\nRequest:\nRésume audit.docx en trois points dans points.md",
    "Language: French\n- Résumé de l'audit | from: audit.docx | to: points.md",
  ],
  [
    "Files: none\nRequest:\nI'm starting as a dog walker. In start.md I want a slogan and some terms for customers, and then a packing list in kit.txt. Thanks!",
    "Language: English\n- Slogan | from: - | to: start.md\n- Terms for customers | from: - | to: start.md\n- Packing list | from: - | to: kit.txt",
  ],
];

export const SUBJECT = "What is the job about? Give its subject, with its names, dates and figures.";

/** Told to say nothing of the records, a small model speaks of them. Shown it once, it does not. */
export const SUBJECT_EXAMPLES: [string, string][] = [
  [
    `Files: none\nRequest:\nSplit the work into steps and keep a tidy log in progress.md. Prepare the Elm Street library's move to Mill Road on 2 June (40,000 books, closed for 3 days at most, the lift is broken). final_report.md needs a schedule and a notice.\n\n${SUBJECT}`,
    "The subject: The Elm Street library's move to Mill Road on 2 June (40,000 books, closed for 3 days at most, the lift is broken).",
  ],
];
