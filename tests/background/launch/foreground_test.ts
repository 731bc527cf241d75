import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { sleep } from "../../../src/util/time.ts";
import {
  eventually,
  exec,
  IS_LINUX,
  onTerminal,
  PATHS,
  shellLine,
  start,
  writeFile,
} from "../../support/processes.ts";
import { AGENT, ask, FORK, isAlive, ONCE, SERVER, testServers } from "../../support/servers.ts";

const node = (code) => [PATHS.node, "-e", code];

/** Exits with 10 and the number of times that it got the signal. */
const counter = (signal) =>
  node(`let count = 0;
    process.on("${signal}", () => count++ || setTimeout(() => process.exit(10 + count), 500));
    console.log("tty " + process.stdout.isTTY);
    setInterval(() => {}, 1e3);`);

testServers("for a person or with --foreground, run is transparent", async (project) => {
  const echo = node(
    'process.stdin.pipe(process.stdout); console.error("err"); process.exitCode = 5',
  );
  const callers = [[{}], [{ ...AGENT, IS_AI_AGENT: "" }, "--foreground"]];
  for (const [env, ...flags] of callers) {
    const result = await project.asPerson(["run", ...flags, "--", ...echo], { env, input: "in" });
    assertEquals(result, { code: 5, signal: null, stdout: "in", stderr: "err\n" });
  }
  assertEquals((await project.asPerson(["run", "--", "no-such-program"])).code, 127);
}, { ignore: false });

testServers("a deno command gains no permission on the way", async (project, _, dir) => {
  const script = writeFile(
    dir,
    "probe.js",
    'console.log(Deno.permissions.querySync({ name: "run" }).state)',
  );
  for (const command of [[PATHS.deno, script], ["sh", "-c", `${PATHS.deno} ${script}`]]) {
    assertEquals((await project.asPerson(["run", "--", ...command])).stdout, "prompt\n");
  }
});

testServers("signals reach the command, and its death by one is ours", async (project) => {
  const catches = node(
    'process.on("SIGINT", () => process.exit(9)); console.log("up"); setInterval(() => {}, 1e3)',
  );
  for (const [signal, expected] of [["SIGINT", [9, null]], ["SIGTERM", [143, "SIGTERM"]]]) {
    const { child, seen, done } = project.startAsPerson(["run", "--", ...catches]);
    await eventually(() => seen.stdout.includes("up"));
    child.kill(signal);
    const result = await done;
    assertEquals([result.code, result.signal], expected);
  }
});

testServers("Ctrl-C on a terminal reaches the command once", async (project, { cli }) => {
  const options = { ...project.personOptions(), keepStdin: true };
  const { child, seen, done } = start(
    onTerminal([...cli, "run", "--", ...counter("SIGINT")]),
    options,
  );
  await eventually(() => seen.stdout.includes("tty true"));
  const keyboard = child.stdin.getWriter();
  await keyboard.write(Uint8Array.of(3));
  assertEquals((await done).code, 11);
  await keyboard.close();
}, { ignore: !IS_LINUX });

testServers(
  "a foreground run is recorded truthfully, and stop ends only its processes",
  async (project) => {
    const command = ["sh", "-c", `${shellLine(SERVER)}; :`];
    const { seen, done } = project.startAsPerson(["run", "--", ...command]);
    await eventually(() => seen.stdout.includes("Local:"));
    const again = await project.asAgent("run", "--", ...command);
    const { code, already_running, background, agent, log_file, expires_at } = again;
    assertEquals([code, already_running, background], [0, true, false]);
    assertEquals([agent, log_file, expires_at], [null, null, null]);
    assertMatch(
      (await project.asAgent("logs")).error.message,
      /foreground, so its output goes to the terminal/,
    );
    // It shares this test's process group, so a signal to the group would end the test.
    assertStringIncludes((await project.asPerson(["stop"])).stdout, "Stopped");
    assertEquals([(await done).code, project.starts().filter(isAlive)], [143, []]);
    assertEquals(project.record().end.reason, "stopped");
  },
);

testServers("an explicit ttl holds in the foreground too", async (project) => {
  const { code } = await project.asPerson(["run", "--ttl", "500ms", "--", ...SERVER]);
  assertEquals([code, project.record().end.reason], [143, "expired"]);
});

testServers(
  "a signal to the whole group, or to us alone, reaches the command once",
  async (project, { cli }) => {
    for (const [signal, sign] of [["SIGINT", -1], ["SIGTERM", -1], ["SIGTERM", 1]]) {
      const { child, seen, done } = start(
        ["setsid", ...cli, "run", "--", ...counter(signal)],
        project.personOptions(),
      );
      await eventually(() => seen.stdout.includes("tty"));
      Deno.kill(sign * child.pid, signal);
      assertEquals((await done).code, 11, `${signal} ${sign}`);
    }
  },
  { ignore: !IS_LINUX },
);

testServers("under nohup, a hang-up ends neither us nor the command", async (project, { cli }) => {
  const line = `nohup ${
    shellLine([
      ...cli,
      "run",
      "--",
      "sh",
      "-c",
      "echo $PPID; until [ -e end ]; do sleep 0.05; done; exit 4",
    ])
  } & wait $!`;
  const { child, seen, done } = start(
    ["setsid", "bash", "-c", `trap : HUP; ${line}; wait $!`],
    project.personOptions(),
  );
  await eventually(() => seen.stdout);
  Deno.kill(-child.pid, "SIGHUP");
  await sleep(200);
  writeFile(project.cwd, "end", "");
  await done;
  assertEquals(project.record().end, { reason: "exited", status: 4 });
}, { ignore: !IS_LINUX });

testServers("a person's other commands run beside the first", async (project) => {
  const runs = [];
  for (const [script, flag] of [["web", "a"], ["dev:api", "b"], ["web", "c"], ["web", "d"]]) {
    runs.push(
      project.startAsPerson(["run", "--", ...SERVER, flag], { npm_lifecycle_event: script }),
    );
    await eventually(() => runs.at(-1).seen.stdout.includes("Local:"));
  }
  const { stdout } = await project.asPerson(["stop", "--project", "-o", "json"]);
  assertEquals(JSON.parse(stdout).map(({ name }) => name).sort(), [
    "default",
    "dev-api",
    "web",
    "web-2",
  ]);
  for (const { done } of runs) assertEquals((await done).stderr, "");
}, ONCE);

testServers("a person's command runs where no record can be kept", async (project, _, dir) => {
  const env = { IS_AI_AGENT_STATE_DIR: writeFile(dir, "a file", "") };
  const result = await project.asPerson(["run", "--", "sh", "-c", "echo ran; exit 3"], { env });
  assertEquals(result, { code: 3, signal: null, stdout: "ran\n", stderr: "" });
  assertEquals(
    (await project.asPerson(["run", "--ttl", "300ms", "--", "sleep", "60"], { env })).code,
    143,
  );
});

testServers(
  "on a terminal, a person's setting or place does not detach",
  async (project, { cli }) => {
    for (
      const env of [{ AGENT: "zed" }, { TERM_PROGRAM: "WarpTerminal" }, {
        OPENCODE: "1",
        OPENCODE_TERMINAL: "1",
      }]
    ) {
      const { code, stdout } = await exec(
        onTerminal([...cli, "run", "--", "echo", "plain"]),
        project.options(env),
      );
      assertEquals([code, stdout, project.record().background], [0, "plain\r\n", false]);
    }
  },
  { ...ONCE, ignore: !IS_LINUX },
);

testServers("stop ends a forking server in the foreground, also after Ctrl-Z", async (project) => {
  const line = `${shellLine([...FORK, "leave", "tagged", ...SERVER])}; exec ${
    shellLine(SERVER)
  } --polite`;
  const { child, seen, done } = project.startAsPerson(["run", "--", "sh", "-c", line]);
  await eventually(() => seen.stdout.match(/Local:/g)?.length === 2);
  for (const pid of [child.pid, project.record().server.pid]) Deno.kill(pid, "SIGSTOP");
  assertEquals((await project.asAgent("stop")).end_reason, "stopped");
  await done;
  assertEquals([project.starts().filter(isAlive), existsSync(join(project.cwd, "goodbye.txt"))], [
    [],
    true,
  ]);
});

testServers(
  "a server that detaches itself in the foreground is left running, and can be stopped",
  async (project, { cli }) => {
    const line = `${
      shellLine([...FORK, "leave", "tagged", ...SERVER])
    } > out.txt 2>&1; until [ -s out.txt ]; do sleep 0.05; done`;
    assertEquals(
      (await exec([...cli, "run", "--", "sh", "-c", line], project.personOptions())).code,
      0,
    );
    const { pid } = await ask((await project.asAgent("status")).url);
    assertEquals([(await project.asAgent("stop")).end_reason, isAlive(pid)], ["stopped", false]);
  },
  ONCE,
);
