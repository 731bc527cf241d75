import { assert, assertEquals, assertMatch } from "@std/assert";
import {
  appendFileSync,
  existsSync,
  linkSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { eventually, IS_LINUX, testInFolder, writeFile } from "../../support/processes.ts";
import { ERROR, filesOf, WATCHER, watching } from "../../support/checks.ts";
import { ask, isAlive, kill, ONCE, testServers } from "../../support/servers.ts";

testServers(
  "check restarts a server that shows no proof, repeats its answer, and sees the repair",
  async (project) => {
    const { save, server, check } = await watching(project);
    assertEquals(server.check_command, "is-ai-agent check");
    const before = Date.now();
    save(ERROR);
    const first = await check();
    const time = first.problems[0]?.time;
    assertEquals(first, {
      code: 1,
      ok: false,
      settled: true,
      restarted: true,
      responses: [{ url: (await project.asAgent("status")).url, status: 200 }],
      problems: [{
        time,
        level: "error",
        message: "broken",
        file: join(realpathSync(project.cwd), "source.ts"),
        line: 2,
        column: 5,
        code: "TS1",
        text: ERROR.slice(6),
      }],
      looked: { scripts: 0, files: 0, browser: false, skipped: "an error was found before that" },
    });
    assert(Date.parse(time) >= before && Date.parse(time) <= Date.now() && !isAlive(server.pid));
    assertEquals(await check(), { ...first, restarted: false });
    assertMatch(
      (await project.asPerson(["check"])).stdout,
      /^Not OK\nGET \S+ 200\n\S+source.ts:2:5 error TS1: broken\nLooked at the log, .*\n$/,
    );
    save("print:Warning: careful with source.ts");
    const { code, stdout } = await project.asPerson(["check"]);
    assertEquals(code, 0);
    assertMatch(
      stdout,
      /^OK\nRestarted the server.*\nGET.*\n.*warning: .*\n.*Types were not checked\n$/,
    );
  },
);

testServers("check judges each answer, and stays on the server's origin", async (project) => {
  const { server, check } = await watching(project);
  let strayRequests = 0;
  await using other = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    () => new Response(`${++strayRequests}`),
  );
  const elsewhere = `127.0.0.1:${other.addr.port}`;
  const statuses = async (...paths) => {
    const { code, responses } = await check(...paths);
    return [code, ...responses.map(({ status }) => status)];
  };
  assertEquals(
    await statuses(
      "status/403",
      `/to/${encodeURIComponent(`http://${elsewhere}/`)}`,
      `/.//${elsewhere}`,
    ),
    [0, 403, 302, 200],
  );
  assertEquals(await statuses("/to/%2Fstatus%2F500", "/drop"), [1, 500, null]);
  for (
    const path of [
      `http://${elsewhere}/`,
      `//${elsewhere}`,
      `/\\${elsewhere}`,
      `/\t/${elsewhere}`,
      ` ${server.url}`,
    ]
  ) {
    assertEquals((await check(path)).error.code, "bad-option", path);
  }
  assertEquals(strayRequests, 0);
  const [{ line, column, message, time }] = (await check("/stack")).problems;
  assertEquals([line, column, message, time], [2, 3, "Expression expected", null]);
});

testServers("check cannot tell without a server, without a log, or in time", async (project) => {
  assertEquals((await project.asAgent("check")).error.code, "no-server");
  await project.asPerson(["run", "--", "true"]);
  const foreground = await project.asAgent("check");
  assertEquals([foreground.code, foreground.error.code], [2, "no-logs"]);
  const { check } = await watching(project);
  const hung = await check("/hang", "--timeout", "2s");
  assertEquals([hung.code, hung.settled], [2, false]);
  assertMatch(hung.reason, /If it is stuck, run is-ai-agent restart/);
}, ONCE);

testServers(
  "check keeps text as text, bounds its answer, and gives an ended server's last output",
  async (project) => {
    const { save, check } = await watching(project);
    save(
      `print:${
        Array.from({ length: 50 }, (_, index) =>
          `source.ts(${index + 1},1): error TS1: \x07${"é".repeat(3000)}`).join(
            "\n",
          )
      }`,
    );
    const { code: _, ...many } = await check();
    assertEquals(many.problems.length + many.omitted, 50);
    assert(many.problems.length <= 20 && new Blob([JSON.stringify(many)]).size <= 32_000);
    assert(!(await project.asPerson(["check"])).stdout.includes("\x07"));
    save("print:last words before the exit");
    const ended = await check();
    assertEquals([ended.code, ended.problems.length], [1, 1]);
    assertMatch(ended.problems[0].message, /^the server has ended \(exited, status 3\)/);
    assertMatch(ended.problems[0].text, /last words before the exit$/);
    await new Promise((resolve) => setTimeout(resolve, 50));
    save("repaired");
    const { code, problems: [repaired] } = await check("--no-restart");
    assertEquals([code, repaired.file], [1, null]);
    assertMatch(repaired.message, /ended .* before the latest edit, so run restart and then check/);
  },
  ONCE,
);

testServers("the errors of a server that detaches itself reach the log", async (project) => {
  writeFile(project.cwd, "source.ts", "");
  const line = `setsid "$@" > own.log 2>&1 & until grep http own.log; do sleep 0.05; done`;
  await project.started("--", "sh", "-c", line, "sh", ...WATCHER);
  writeFile(project.cwd, "source.ts", ERROR);
  assertEquals((await project.asAgent("check")).problems.map(({ code }) => code), ["TS1"]);
}, { ignore: !IS_LINUX });

testServers("logs --new gives each line once", async (project) => {
  const { server } = await watching(project);
  const news = async () => (await project.asAgent("logs", "--new")).output;
  assertEquals([await news(), await news()], [`fertig in 31 ms\n${server.url}\n`, ""]);
  await ask(`${server.url}one`);
  await eventually(() => readFileSync(server.log_file, "utf8").includes("one"));
  assertMatch((await project.asAgent("logs")).output, /\nhttp.*\nGET \/one\n$/);
  assertEquals([await news(), await news()], ["GET /one\n", ""]);
}, ONCE);

testServers(
  "restart keeps the variables, which are never on disk, and starts the log afresh",
  async (project) => {
    const { save, server, check } = await watching(
      project,
      { SECRET: "s3cret-value" },
      "--ttl",
      "1h",
    );
    save(ERROR);
    assertEquals((await check()).code, 1);
    save("");
    const again = await project.agentRuns(["restart"], { SECRET: "another" });
    assertEquals([again.code, again.same_variables, isAlive(server.pid)], [0, true, false]);
    assertEquals(await ask(again.url), { secret: "s3cret-value", pid: again.pid });
    assertEquals(Date.parse(again.expires_at) - Date.parse(again.started_at), 3_600_000);
    assertEquals((await check()).code, 0);
    const stored = readdirSync(project.stateDir, { recursive: true }).map((name) =>
      join(project.stateDir, name)
    )
      .filter((path) => statSync(path).isFile()).map((path) => readFileSync(path, "utf8"));
    assert(stored.length > 1 && !stored.join().includes("s3cret"));
    await project.asAgent("stop");
    assert(!isAlive(again.pid));
    const afterEnd = await project.agentRuns(["restart"], { SECRET: "another" });
    assertEquals([afterEnd.same_variables, (await ask(afterEnd.url)).secret], [false, "another"]);
  },
);

testServers(
  "restart leaves a server alone when its variables are lost with its supervisor",
  async (project) => {
    assertEquals((await project.asAgent("restart")).error.code, "no-server");
    const { save, server, check } = await watching(project);
    await kill(project.record().owner.pid);
    assertEquals([(await project.asAgent("restart")).error.code, isAlive(server.pid)], [
      "unsupported",
      true,
    ]);
    save(ERROR);
    const { code, reason, restarted } = await check();
    assertEquals([code, restarted, isAlive(server.pid)], [2, false, true]);
    assertMatch(reason, /source\.ts, and the restart was refused: .* its supervisor has ended/);
  },
  ONCE,
);

testInFolder("an edit's time is exact, and is found although its mtime was set", (dir) => {
  const file = writeFile(dir, "apps/web/src/a.ts", "");
  const written = Math.floor(statSync(file).mtimeMs);
  const editsSince = (time) => filesOf(dir, time).edits.filter(({ path }) => path === file);
  assertEquals(editsSince(0), [{ path: file, time: written }]);
  for (const seconds of [1e9, 4e9]) {
    utimesSync(file, seconds, seconds);
    assertEquals([editsSince(written - 1001).length, editsSince(Date.now() + 50).length], [1, 0]);
  }
});

testInFolder("an edit is found behind 25,000 other files", (dir) => {
  const empty = writeFile(dir, "a/0", "");
  for (let count = 1; count < 25_000; count++) linkSync(empty, join(dir, `a/${count}`));
  const file = writeFile(dir, "z/z/z.ts", "");
  const { edits, isWhole } = filesOf(dir);
  assert(isWhole && edits.some(({ path }) => path === file));
});

testInFolder(
  "a path is resolved from the project, from above it, or from the package that printed it",
  (dir) => {
    const [docs, web] = ["docs", "web"].map((name) => writeFile(dir, `apps/${name}/src/a.ts`, ""));
    const { resolve } = filesOf(dir);
    assertEquals([resolve("src/a.ts", "@x/web:dev"), resolve("/src/a.ts?t=1", "docs:dev")], [
      web,
      docs,
    ]);
    assertEquals(filesOf(join(dir, "apps/web")).resolve("./apps/web/src/a.ts", ""), web);
    assertEquals(resolve("gone.ts", ""), join(dir, "gone.ts"));
  },
);

testServers(
  "a problem and the place of logs --new survive the move of the log's newer half",
  async (project) => {
    const { server, check } = await watching(project);
    appendFileSync(server.log_file, "filler line\n".repeat(20_000));
    await project.asAgent("logs", "--new");
    appendFileSync(server.log_file, `${ERROR.slice(6)}\n`);
    const { problems } = await check();
    appendFileSync(server.log_file, "filler line\n".repeat(400_000));
    await eventually(() => existsSync(`${server.log_file}.1`));
    assertEquals((await check("--timeout", "60s")).problems, problems);
    assertMatch(
      (await project.asAgent("logs", "--new")).output.slice(0, 200),
      /^source.ts.*\nGET \/\nfiller/,
    );
    assertEquals((await project.asAgent("logs", "--new")).output, "");
  },
  ONCE,
);
