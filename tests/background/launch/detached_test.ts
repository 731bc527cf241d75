import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { under } from "../../support/fake_agent.ts";
import {
  eventually,
  exec,
  fromRoot,
  PATHS,
  shellLine,
  writeFile,
} from "../../support/processes.ts";
import {
  AGENT,
  ask,
  freePort,
  isAlive,
  ONCE,
  openProject,
  SERVER,
  testServers,
} from "../../support/servers.ts";

testServers("for an agent, run detaches, reports the truth and can be stopped", async (project) => {
  const args = ["a b", "$HOME", "", "*", "--", "--name"];
  const server = await project.started("--", ...SERVER, ...args);
  const seen = await ask(server.url);
  assertEquals([seen.pid, seen.args], [server.pid, args]);
  assertEquals(server.url, `http://127.0.0.1:${server.port}/`);
  assertEquals([server.background, server.agent, server.session_id], [true, "codex", "thread-1"]);
  assertEquals(Date.parse(server.expires_at) - Date.parse(server.started_at), 4 * 3_600_000);
  assertEquals(server.stop_command, "is-ai-agent stop");

  const direct = await exec(
    under("codex", [PATHS.node, "-p", "JSON.stringify(process.env)"]),
    project.options(AGENT),
  );
  assertEquals(seen.env, { ...JSON.parse(direct.stdout), IS_AI_AGENT_SERVER: project.record().id });
  assertEquals([server.urls, server.confirmed], [[server.url], true]);
  const modes = [dirname(server.log_file), server.log_file, project.recordFile()]
    .map((path) => statSync(path).mode & 0o777);
  assertEquals(modes, [0o700, 0o600, 0o600]);

  const status = await project.asPerson(["status"]);
  assertEquals(status.code, 0);
  assertStringIncludes(status.stdout, server.url);
  const supervisor = project.record().owner.pid;
  assertEquals((await project.asAgent("stop")).stopped, true);
  assertEquals([isAlive(server.pid), isAlive(supervisor)], [false, false]);
  const after = await project.asAgent("status");
  const again = await project.asAgent("stop");
  assertEquals([after.code, after.end_reason, again.code, again.stopped], [1, "stopped", 0, false]);
});

testServers("ten runs at once start one server, also over a stale record", async (project) => {
  for (const round of [1, 2]) {
    const servers = await Promise.all(
      Array.from({ length: 10 }, () => project.started("--", ...SERVER)),
    );
    assertEquals(project.starts().length, round);
    assertEquals(new Set(servers.map(({ pid }) => pid)), new Set([project.starts().at(-1)]));
    assertEquals(servers.filter((server) => !server.already_running).length, 1);
    const pids = [project.record().owner.pid, servers[0].pid];
    for (const pid of pids) Deno.kill(pid, "SIGKILL");
    await eventually(() => !pids.some(isAlive));
  }
});

testServers(
  "a different command is refused unless forced or named",
  async (project, { cli }, dir) => {
    const first = await project.started("--", ...SERVER);
    const refused = await project.asAgent("run", "--", ...SERVER, "other");
    assertEquals([refused.code, refused.error.code, isAlive(first.pid)], [
      2,
      "different-command",
      true,
    ]);
    const forced = await project.started("--force", "--", ...SERVER, "other");
    assertEquals(isAlive(first.pid), false);
    const named = await project.started("--name", "api", "--", ...SERVER);
    const elsewhere = await openProject(cli, dir, "elsewhere").started("--", ...SERVER);
    const pids = [forced.pid, named.pid, elsewhere.pid].sort();
    const all = await project.asPerson(["status", "--all", "-o", "json"]);
    assertEquals(JSON.parse(all.stdout).map(({ pid }) => pid).sort(), pids);
    assertEquals((await project.asPerson(["stop", "--all"])).code, 0);
    assertEquals([pids.filter(isAlive), (await project.asPerson(["status", "--all"])).code], [
      [],
      1,
    ]);
  },
);

testServers("with --port, a printed URL is not enough", async (project) => {
  const port = freePort();
  const line = `echo http://localhost:1/; exec ${
    shellLine(SERVER)
  } --quiet --delay=400 --port=${port}`;
  const server = await project.started("--port", `${port}`, "--", "sh", "-c", line);
  assertEquals(server.url, `http://localhost:${port}/`);
  assertEquals((await ask(`http://127.0.0.1:${port}/`)).pid, server.pid);
  const clash = await project.asAgent("run", "--name", "b", "--port", `${port}`, "--", ...SERVER);
  assertEquals([clash.error.code, project.starts().length], ["port-in-use", 1]);
});

testServers("an explicit --background beats a person, and has no expiry", async (project) => {
  const { code, stdout } = await project.asPerson(["run", "--background", "--", ...SERVER]);
  assertEquals(code, 0);
  assertMatch(
    stdout,
    /started in the background\n +url .*\n +pid [^]*expires +never\n +log .*\n +check .*\n +stop /,
  );
}, ONCE);

testServers("a server stops itself at its ttl, and 0 is never", async (project) => {
  assertEquals((await project.started("--ttl", "0", "--", ...SERVER)).expires_at, null);
  await project.asAgent("run", "--force", "--ttl", "1s", "--", ...SERVER);
  await eventually(() => project.record().end);
  assertEquals([project.record().end.reason, project.starts().filter(isAlive)], ["expired", []]);
});

testServers("stop ends a server behind npm run, and one that ignores SIGTERM", async (project) => {
  const scripts = { serve: `${shellLine(SERVER)} --stubborn; echo ended` };
  writeFile(project.cwd, "package.json", JSON.stringify({ scripts }));
  const server = await project.started("--", "npm", "--no-update-notifier", "run", "serve");
  const { pid } = await ask(server.url);
  assert(pid !== server.pid);
  assertEquals((await project.asAgent("stop")).code, 0);
  assertEquals([server.pid, pid].filter(isAlive), []);
  assertStringIncludes((await project.asAgent("logs")).output, "ignored SIGTERM");
});

testServers(
  "a run inside the same server's run does not clash with it",
  async (project, { cli }) => {
    const server = await project.started(
      "--",
      "sh",
      "-c",
      `${shellLine([...cli, "run", "--", ...SERVER])}; :`,
    );
    const { pid } = await ask(server.url);
    await project.asAgent("stop");
    assertEquals(isAlive(pid), false);
  },
);

testServers("a command that ends early passes on its status and output", async (project) => {
  const command = ["sh", "-c", "echo out; echo err >&2; exit 3"];
  const { code, error } = await project.asAgent("run", "--", ...command);
  assertEquals([code, error.code, error.output.split("\n").sort()], [3, "ended-early", [
    "",
    "err",
    "out",
  ]]);
  const text = await project.asPerson(["run", "--background", "--", "echo", "done"]);
  assertEquals([text.code, text.stdout], [0, "done\n"]);
});

testServers("a failed start names its cause and leaves no process", async (project, _, dir) => {
  const failures = [
    [["--", "no-such-program"], 127, /"no-such-program": no such program/],
    [["--", writeFile(dir, "plain.txt", "")], 126, /permission denied/i],
    [["--timeout", "1s", "--port", `${freePort()}`, "--", ...SERVER], 2, /timed out: port \d+/],
    [["--ttl", "4", "--", ...SERVER], 2, /--ttl "4" is not a duration/],
    [["--ttl", "-1h", "--", ...SERVER], 2, /--ttl "-1h" is not a duration/],
    [["--port", "70000", "--", ...SERVER], 2, /port 70000/],
    [["--name", "../x", "--", ...SERVER], 2, /not a plain name/],
    [["--background", "--foreground", "--", ...SERVER], 2, /together/],
    [[], 2, /needs a command/],
  ];
  for (const [args, status, cause] of failures) {
    const { code, error } = await project.asAgent("run", ...args);
    assertMatch(error.message, cause);
    assertEquals(code, status, error.message);
  }
  const { pid } = project.record().owner;
  await eventually(() => !isAlive(pid));
  const unwritable = await project.agentRuns(["run", "--", ...SERVER], {
    IS_AI_AGENT_STATE_DIR: join(dir, "plain.txt"),
  });
  assertEquals([unwritable.code, unwritable.error.code], [2, "state-folder"]);
  assertEquals((await project.asAgent("status")).running, false);
  assert(project.starts().length <= 1);
  assertEquals(project.starts().filter(isAlive), []);
});

testServers("real Vite serves from a dev script, until it is stopped", async (project, { cli }) => {
  const vite = [PATHS.node, fromRoot("node_modules/vite/bin/vite.js"), "--port", `${freePort()}`];
  const scripts = { dev: shellLine([...cli, "run", "--", ...vite]) };
  writeFile(project.cwd, "package.json", JSON.stringify({ scripts }));
  writeFile(project.cwd, "index.html", "<h1>Hello</h1>");
  const dev = await exec(
    under("codex", ["npm", "--no-update-notifier", "--silent", "run", "dev"]),
    project.options(AGENT),
  );
  const server = JSON.parse(dev.stdout);
  assertStringIncludes(await (await fetch(server.url)).text(), "/@vite/client");
  assertEquals(server.stop_command, "npx is-ai-agent stop");
  await project.asAgent("stop");
  assertEquals(isAlive(server.pid), false);
}, ONCE);
