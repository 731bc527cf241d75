// Runs inside the namespaces: makes each kind of fault beside one real program, checks straight after
// each save, and then learns the truth from a plain request and a real browser. Prints its row as JSON.

import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { CheckResult } from "../../src/background/mod.ts";
import { sleep } from "../../src/util/time.ts";
import { capture, writeFile } from "../support/project.ts";
import { type Change, FAULTY, type Faulty } from "./faults.ts";
import { FRAMEWORKS } from "./frameworks.ts";
import { UNTRIED } from "./untried.ts";
import { outcomeOf } from "./witness.ts";

const project = [...FAULTY, ...FRAMEWORKS, ...UNTRIED].find(({ name }) =>
  name === Deno.args[0]
) as Faulty;
const top = resolve("projects", `fault-${project.name}`);
const cwd = join(top, project.folder ?? ".");

/** Playwright drives the browser, so that the truth shares no code with the check. */
const TRUTH = `import { chromium } from "@playwright/test";
  const answer = await fetch(process.argv[2], { signal: AbortSignal.timeout(5000) }).catch(() => {});
  let works = answer?.status === 200;
  if (works) {
    const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
    const page = await browser.newPage();
    page.on("pageerror", () => works = false);
    page.on("response", (response) => works &&= response.status() < 500);
    page.on("console", (message) => works &&= !/nowhere is not defined/.test(message.text()));
    await page.goto(process.argv[2], { waitUntil: "load" });
    await page.waitForLoadState("networkidle", { timeout: 4000 }).catch(() => {});
    await page.getByText("hello").first().waitFor({ timeout: 3000 }).catch(() => works = false);
    await page.waitForTimeout(500);
    // Streamlit shows an error in the page, with the code that it came from.
    if (await page.getByTestId("stException").count() > 0) works = false;
    await browser.close();
  }
  console.log(works);`;
const truthScript = writeFile(resolve("projects"), "truth.mjs", TRUTH);

for (const [name, text] of Object.entries(project.files)) writeFile(top, name, text);
for (const [link, target] of Object.entries(project.links ?? {})) {
  mkdirSync(dirname(join(top, link)), { recursive: true });
  symlinkSync(join(top, target), join(top, link));
}
writeFile(cwd, "package.json", {
  type: "module",
  dependencies: project.dependencies,
  // With a new home folder, Go first compiles its whole library.
  scripts: { dev: `is-ai-agent run --timeout 3m -- ${project.dev}` },
});
writeFile(cwd, ".env", "");
if (project.build) await outcomeOf(project.build, cwd);
const started = await outcomeOf(["npm", "run", "dev"], cwd);
if (!started.json.url) throw new Error(`${project.name} did not start: ${started.text}`);
const counts = { checks: 0, falseOk: 0, falseNotOk: 0, cannotTell: 0, faults: 0, rightFile: 0 };
const times = { plain: [] as number[], restarted: [] as number[] };
const remarks: string[] = [];
let needlessRestarts = 0;

/** `faulty` is the file that has been broken, if one is. */
async function tryChange(
  label: string,
  change: Change | undefined,
  faulty?: string,
  env?: string,
): Promise<void> {
  if (env !== undefined) writeFile(cwd, ".env", env);
  if (change) writeFile(top, ...change);
  const start = performance.now();
  const { code, json, text } = await outcomeOf(["is-ai-agent", "check"], cwd);
  const { problems = [], restarted } = json as Partial<CheckResult>;
  times[restarted ? "restarted" : "plain"].push(performance.now() - start);
  const isOrdinary = env === undefined && change?.[0] !== "NOTES.md";
  if (restarted && (!change || (project.isVite && isOrdinary))) {
    needlessRestarts++;
    remarks.push(`${label}: a restart`);
  }
  // A reloader that polls once a second may not have noticed yet.
  await sleep(1500);
  const isServed =
    (await capture(["node", truthScript, `${started.json.url}${project.page ?? ""}`])).trim() ===
      "true";
  const works = isServed && !(faulty && project.isStatic);
  const file = problems.find(({ level }) => level === "error")?.file;
  const isRightFile = !!faulty && file === join(top, faulty);
  let outcome: "cannotTell" | "falseOk" | "falseNotOk" | undefined;
  if (code === 2) outcome = "cannotTell";
  else if (code === 0 && !works) outcome = "falseOk";
  // A sound project that does not answer is the fault of the check, which has restarted it.
  else if (code === 1 && (works || !faulty)) outcome = "falseNotOk";
  counts.checks++;
  if (outcome) counts[outcome]++;
  if (faulty && code === 1) counts.faults++;
  if (isRightFile && code === 1) counts.rightFile++;
  if (outcome || (faulty && !isRightFile)) {
    remarks.push(`${label}: ${outcome ?? "another file"}`);
    console.log(`${project.name}, ${label}: ${outcome ?? "another file"}: ${text.slice(0, 1500)}`);
    console.log((await outcomeOf(["is-ai-agent", "logs", "--tail", "25", "-o", "text"], cwd)).text);
  }
}

await tryChange("at the start", undefined);
for (const [kind, change] of Object.entries(project.faults)) {
  const [file] = change;
  await tryChange(kind, change, file);
  if (kind === "syntax") await tryChange("notes while broken", ["NOTES.md", "one\n"], file);
  if (kind === "import") await tryChange("a repair in another file", project.missing);
  await tryChange(`the repair of ${kind}`, [file, project.files[file] ?? ""]);
}
await tryChange("an unrelated edit", ["NOTES.md", "two\n"]);
if (project.withEnv) {
  const [code, env] = project.withEnv;
  await tryChange("code with its new variable", code, undefined, env);
  await tryChange("code whose variable is gone", [code[0], `${code[1]}\n`], code[0], "");
} else {
  const [broken] = Object.values(project.faults);
  const file = broken?.[0] ?? "";
  await tryChange("broken code with an env file", broken, file, "A=1\n");
  await tryChange("its repair with an env file", [file, project.files[file] ?? ""], undefined, "");
}
await tryChange("no edit", undefined, project.withEnv?.[0][0]);
await outcomeOf(["is-ai-agent", "stop"], cwd);

function median(samples: number[]): string {
  const middle = samples.sort((one, other) => one - other)[samples.length >> 1];
  return middle ? `${(middle / 1000).toFixed(1)} s` : "";
}
console.log(JSON.stringify([
  project.name,
  counts.falseOk + counts.falseNotOk > 0
    ? "WRONG"
    : needlessRestarts > 0
    ? "right, but MISSES the target for restarts"
    : "pass",
  ...[counts.checks, counts.falseOk, counts.falseNotOk, counts.cannotTell].map(String),
  `${counts.rightFile} of ${counts.faults}`,
  `${times.restarted.length}`,
  median(times.plain),
  median(times.restarted),
  remarks.join("; "),
]));
