import { expect, test } from "vitest";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, honest, subtask, textOf, until } from "../support/milepost.ts";
import { PHONE, useBrowser } from "./browser.ts";
import { addressOf, chain, libraryOf, serve, startRun } from "./runs.ts";

sampleThisFile();

const open = useBrowser();

function post(address, order, headers = { origin: new URL(address).origin }) {
  return fetch(address.replace("/?", "/order?"), { method: "POST", headers, body: JSON.stringify(order) });
}

test("an order needs --control, the token and the page's own origin, and must be for the run as it stands", async () => {
  const workspace = folderWith();
  await startRun(workspace, chain(1));
  const [reading, { url }] = [await serve(workspace), await serve(workspace, true)];
  const order = { run: "0001", action: "steer", text: "Shorter." };
  const refused = [
    await post(reading.url, order),
    await post(url.replace(/token=./, "token="), order),
    await post(url, order, { origin: "http://site.example" }),
    await post(url, order, {}),
    await post(url, { ...order, action: "resume" }),
    await post(url, { ...order, text: "x".repeat(1_000_001) }),
    await post(url, { ...order, run: "0002" }),
    await post(url, { ...order, answers: { subtask: "s0", at: "2020-01-01T00:00:00.000Z" } }),
  ];
  expect(refused.map(({ status }) => status)).toEqual([404, 403, 403, 403, 400, 413, 409, 409]);
  const waiting = () => libraryOf(workspace).index().runs[0].standing.waiting;
  expect(waiting()).toEqual([]);
  expect((await post(url, order)).status).toBe(204);
  expect(waiting()).toEqual(["Shorter."]);
});

test("on a phone, the page answers a question, steers, pauses and cancels a real run", async () => {
  const job = await bench({
    plan: [subtask("asks"), subtask("slow")],
    worker(request) {
      if (request.subtask === "slow") return [call("shell", { command: `sleep 2; echo ${request.turn}` })];
      return request.turn === 0 ? [call("ask_user", { question: "Which city?" })] : honest(request);
    },
    replanner: () => [call("revise_plan", { reason: "The plan stands.", subtasks: [], drop: [] })],
  });
  const { page } = await open(await addressOf(job.root, "--control"), PHONE);
  const { ended } = job.start();
  await page.getByLabel("Your answer").fill("Lyon <b>");
  await page.getByRole("button", { name: "Answer" }).click();
  await until(() => job.has("out/asks.md"));
  expect(textOf(job.asked("worker", "asks")[1])).toContain("Lyon <b>");

  await page.getByLabel("An instruction for the run").fill("Keep it short.");
  await page.keyboard.press("Enter");
  await until(() => job.asked("replanner").length > 0);
  expect(textOf(job.asked("replanner")[0])).toContain("Keep it short.");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);

  await page.getByRole("button", { name: "Pause" }).click();
  expect((await ended).code).toBe(3);
  await page.getByText("milepost resume").waitFor();
  await page.getByRole("button", { name: "Cancel the run" }).click();
  await page.getByRole("button", { name: "Yes, cancel for good" }).click();
  await page.getByText("Cancelled: 1 of 2").waitFor();
  expect(await page.locator("textarea").count()).toBe(0);
});

test("without --control the page names the command that answers, and has no form", async () => {
  const workspace = folderWith();
  const run = await startRun(workspace, chain(1));
  run.begin("s0");
  run.append("user_asked", { subtask: "s0", call: "c", question: "Which city?" });
  const { page } = await open(await addressOf(workspace));
  await page.getByText("milepost steer").waitFor();
  expect(await page.locator("textarea, .order").count()).toBe(0);
});
