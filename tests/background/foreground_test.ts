import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import {
  eventually,
  IS_LINUX,
  onTerminal,
  PATHS,
  shellLine,
  start,
  writeFile,
} from "../support/processes.ts";
import { AGENT, isAlive, SERVER, testServers } from "../support/servers.ts";

const node = (code) => [PATHS.node, "-e", code];

testServers("for a person, a hybrid place or --foreground, run is transparent", async (project) => {
  const echo = node(
    'process.stdin.pipe(process.stdout); console.error("err"); process.exitCode = 5',
  );
  const callers = [[{}], [{ TERM_PROGRAM: "WarpTerminal" }], [{ CURSOR_TRACE_ID: "t" }], [
    AGENT,
    "--foreground",
  ]];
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
  const counts = node(`let count = 0;
    process.on("SIGINT", () => count++ || setTimeout(() => process.exit(10 + count), 300));
    console.log("tty " + process.stdout.isTTY);
    setInterval(() => {}, 1e3);`);
  const options = { ...project.options(), keepStdin: true };
  const { child, seen, done } = start(onTerminal([...cli, "run", "--", ...counts]), options);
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
  },
);

testServers("an explicit ttl holds in the foreground too", async (project) => {
  const { code } = await project.asPerson(["run", "--ttl", "500ms", "--", ...SERVER]);
  assertEquals([code, project.record().end.reason], [143, "expired"]);
});
