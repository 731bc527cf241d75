import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFile } from "../../../scripts/support/project.ts";
import { eventually } from "../../support/processes.ts";
import { ask, ONCE, SERVER, testServers } from "../../support/servers.ts";

testServers("logs outlive a crash, and --follow ends with the server", async (project) => {
  const server = await project.started("--", ...SERVER);
  const { seen, done } = project.startAsPerson(["logs", "--follow"]);
  await ask(`${server.url}say`);
  await eventually(() => seen.stdout.includes("said"));
  await fetch(`${server.url}crash`).catch(() => {});
  assertMatch((await done).stdout, /^Local: .*\nsaid\nlast words\n$/);
  assertStringIncludes((await project.asAgent("logs")).output, "last words");
  const { code, exit_status } = await project.asAgent("status");
  assertEquals([code, exit_status], [1, 7]);
});

const sizeOf = (folder) =>
  readdirSync(folder).reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);

testServers(
  "a log is capped at about 10 MB, with the newest lines kept in order",
  async (project) => {
    const last = 4_000_000;
    const { log_file } = await project.started(
      "--timeout",
      "200ms",
      "--",
      "sh",
      "-c",
      `seq -f %.0f ${last}; sleep 60`,
    );
    await eventually(async () =>
      (await project.asPerson(["logs", "--tail", "1"])).stdout === `${last}\n` &&
      statSync(log_file).size < 5e6
    );
    const lines = await eventually(async () => {
      const lines = (await project.asPerson(["logs"])).stdout.trim().split("\n").slice(1).map(
        Number,
      );
      return lines.at(-1) === last && lines.length > 500_000 && lines;
    });
    // A flood can lose lines where the halves meet, and so join two halves of a line.
    assert(lines.filter((line, index) => index > 0 && line !== lines[index - 1] + 1).length <= 2);
    assert(sizeOf(dirname(log_file)) < 10_300_000);
  },
);

testServers(
  "at a server's pace no line is lost, and --follow sees each once as the log turns over",
  async (project) => {
    const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.05; done`;
    const line = `seq -f %09.0f 499990; ${waitFor("a")}; seq -f %09.0f 499991 500010; ${
      waitFor("b")
    }; seq -f %09.0f 500011 500020`;
    const { log_file } = await project.started("--timeout", "200ms", "--", "sh", "-c", line);
    const { seen, done } = project.startAsPerson(["logs", "--follow"]);
    await eventually(() => seen.stdout.endsWith("499990\n"));
    writeFile(project.cwd, "a", "");
    await eventually(() => existsSync(`${log_file}.1`));
    writeFile(project.cwd, "b", "");
    const expected = Array.from(
      { length: 500_020 },
      (_, index) => `${String(index + 1).padStart(9, "0")}\n`,
    ).join("");
    assert((await done).stdout === expected);
    assert((await project.asPerson(["logs"])).stdout === expected);
    assertEquals((await project.asPerson(["logs", "--tail", "12"])).stdout, expected.slice(-120));
  },
  ONCE,
);

testServers("an agent gets the end of a log, and no terminal codes", async (project) => {
  const noisy = String.raw`seq 60000 | sed 's/.*/\x1b[31mline &\x1b[0m/'`;
  const { error } = await project.asAgent("run", "--", "sh", "-c", `${noisy}; exit 1`);
  assert(
    error.output.length > 4000 && error.output.length <= 8000 &&
      error.output.endsWith("\nline 60000\n"),
  );
  assert(!error.output.includes("\x1b"));
  const { logs_command } = await project.asAgent("status");
  assertEquals(logs_command, "is-ai-agent logs --tail 100");
  assertMatch(
    (await project.asAgent(...logs_command.split(" ").slice(1))).output,
    /^line 59901\n[^]*line 60000\n$/,
  );
  assertEquals((await project.asAgent("logs", "--tail", "0")).output, "");
  for (const count of ["-1", "1.5", "x", "1".repeat(30)]) {
    const { code, error } = await project.asAgent("logs", "--tail", count);
    assertEquals([code, error.code, /tail/.test(error.message)], [2, "bad-option", true]);
  }
}, ONCE);
