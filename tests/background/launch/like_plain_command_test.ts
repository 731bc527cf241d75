// `run` is never worse than the plain command.

import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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
import { AGENT, isAlive, ONCE, openProject, SERVER, testServers } from "../../support/servers.ts";

const UNSHARE = ["unshare", "-rpf", "--mount-proc"];
const CAN_UNSHARE = IS_LINUX && (await exec([...UNSHARE, "true"]).catch(() => {}))?.code === 0;

testServers(
  "under a sandbox that ends every process, it does not detach and says why",
  async (project, { cli }) => {
    for (const name of ["bwrap", "codex-linux-sandbox"]) {
      const first = ["bash", "-c", `exec -a ${name} sh -c '"$@"; exit' - "$@"`, "-"];
      const argv = [...UNSHARE, ...first, ...cli, "run", "--", "echo", "plain"];
      const { stdout, stderr } = await exec(argv, project.options(AGENT));
      assertEquals(stdout, "plain\n");
      assertMatch(
        stderr,
        new RegExp(`^is-ai-agent: not detaching, since the sandbox ${name} .*\n$`),
      );
    }
  },
  { ...ONCE, ignore: !CAN_UNSHARE },
);

testServers("the same words with another port are another command", async (project) => {
  const run = (env, ...flags) => project.agentRuns(["run", ...flags, "--", ...SERVER], env);
  const first = await run({ PORT: "4301" });
  assertEquals((await run({ PORT: "4301" }, "--port", `${first.port}`)).already_running, true);
  for (const other of [await run({ PORT: "4302" }), await run({ PORT: "4301" }, "--port", "1")]) {
    assertEquals(other.error.code, "different-command");
  }
  const persons = project.startAsPerson(["run", "--", ...SERVER], { PORT: "4302" });
  await eventually(() => persons.seen.stdout.includes("Local:"));
  await project.asAgent("stop", "--project");
  await persons.done;
}, ONCE);

testServers("a forced start that cannot work stops nothing", async (project) => {
  const server = await project.started("--", ...SERVER);
  const stranger = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const mistakes = [[["--", "typo"], 127], [
    ["--port", `${stranger.addr.port}`, "--", ...SERVER],
    2,
  ]];
  try {
    for (const [args, status] of mistakes) {
      assertEquals([(await project.asAgent("run", "--force", ...args)).code, isAlive(server.pid)], [
        status,
        true,
      ]);
    }
  } finally {
    stranger.close();
  }
  assertStringIncludes((await project.asAgent("logs")).output, server.url);
}, ONCE);

testServers("writing to /dev/stderr loses nothing", async (project) => {
  const line = "echo the cause; echo x > /dev/stderr; echo y > /dev/stdout; exit 3";
  assertEquals(
    (await project.asAgent("run", "--", "sh", "-c", line)).error.output,
    "the cause\nx\ny\n",
  );
});

testServers(
  "from a monorepo's root, the only server below is meant",
  async (root, { cli }, dir) => {
    mkdirSync(join(root.cwd, ".git"));
    const [web, docs] = ["it's web", "docs"].map((name) =>
      openProject(cli, dir, `project/${name}`)
    );
    const bin = writeFile(dir, "bin/npx", `#!/bin/sh\nshift; exec ${shellLine(cli)} "$@"`);
    Deno.chmodSync(bin, 0o755);
    const env = { npm_lifecycle_event: "dev", INIT_CWD: root.cwd };
    const server = await web.agentRuns(["run", "--", ...SERVER], env);
    assertEquals((await root.asAgent("status")).pid, server.pid);
    assertEquals((await openProject(cli, dir, ".").asAgent("status")).state, "none");

    const second = await docs.started("--", ...SERVER);
    assertEquals((await root.asAgent("status")).others.length, 2);
    const { code, error } = await root.asAgent("stop");
    assertEquals([code, error.code, isAlive(server.pid)], [2, "several-servers", true]);
    for (const { cwd } of [web, docs]) assertStringIncludes(error.message, cwd);
    const printed = await exec(
      ["sh", "-c", server.logs_command],
      root.personOptions({ PATH: `${dir}/bin:/bin` }),
    );
    assertStringIncludes(printed.stdout, `${server.port}`);

    await web.asAgent("stop");
    assertEquals([(await root.asAgent("stop")).pid, isAlive(second.pid)], [second.pid, false]);
  },
  ONCE,
);

testServers(
  "a record that cannot be read is named, and the others are handled",
  async (project) => {
    const { pid } = await project.started("--", ...SERVER);
    // A folder that links to itself cannot be listed, not even by root.
    Deno.symlinkSync("loop", join(project.stateDir, "servers/loop"));
    for (const args of [["status", "--all"], ["stop", "--project"]]) {
      const { code, stdout, stderr } = await project.asPerson([...args, "-ojson"]);
      assertEquals([code, JSON.parse(stdout)[0].pid], [0, pid]);
      assertMatch(stderr, /another user's.*servers.loop\n$/);
    }
  },
  ONCE,
);

testServers("a disk that is nearly full is named as the cause", async (project, { cli }) => {
  const script =
    `mkdir -p "$IS_AI_AGENT_STATE_DIR"; mount -t tmpfs -o size=4k none "$IS_AI_AGENT_STATE_DIR"
    ${shellLine([...cli, "run", "--", ...SERVER])}`;
  const { stderr } = await exec(["unshare", "-rm", "sh", "-c", script], project.options(AGENT));
  assertMatch(JSON.parse(stderr).error.message, /no space left/);
  assertEquals(project.starts(), []);
}, { ...ONCE, ignore: !CAN_UNSHARE });

testServers("when the command suspends itself, the prompt returns", async (project, { cli }) => {
  const code =
    'process.kill(process.pid, "SIGTSTP"); setTimeout(() => console.log("went", "on"), 50)';
  const options = { ...project.personOptions(), keepStdin: true };
  const { child, seen, done } = start(onTerminal(["bash", "--norc", "-i"]), options);
  const keyboard = child.stdin.getWriter();
  const type = (line) => keyboard.write(new TextEncoder().encode(`${line}\n`));
  await type(shellLine([...cli, "run", "--", PATHS.node, "-e", code]));
  await eventually(() => seen.stdout.includes("Stopped"));
  await type("fg; exit");
  assertEquals([(await done).code, seen.stdout.includes("went on")], [0, true]);
  await keyboard.close();
}, { ignore: !IS_LINUX });

testServers("the command starts at the first word that is no flag", async (project) => {
  const { stdout } = await project.asPerson(["run", "--name", "a", "echo", "--port", "--", "x"]);
  assertEquals(stdout, "--port -- x\n");
}, ONCE);

testServers(
  "on Windows, no process is listed before a person's command starts",
  async (project, { cli }) => {
    const code =
      `import child from "node:child_process"; import fs from "node:fs"; import path from "node:path";
    Object.defineProperty(process, "platform", { value: "win32" });
    path.win32.resolve = () => "/bin/true";
    const { spawn } = child;
    child.spawn = (...args) => (fs.appendFileSync("order.txt", "start "), spawn(...args));
    child.execFileSync = () => (fs.appendFileSync("order.txt", "list "), "[]");`;
    const preload = `data:text/javascript,${encodeURIComponent(code)}`;
    await exec([PATHS.node, "--import", preload, cli[1], "run", "true"], project.options());
    assertEquals(readFileSync(join(project.cwd, "order.txt"), "utf8"), "start list ");
  },
  { ...ONCE, ignore: !IS_LINUX },
);
