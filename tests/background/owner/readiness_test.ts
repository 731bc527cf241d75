// Ready means ready.

import { assertEquals } from "@std/assert";
import { chooseEndpoints } from "../../../src/background/observe/urls.ts";
import { eventually, exec, IS_LINUX, NODE, PATHS, shellLine } from "../../support/processes.ts";
import { ask, freePort, isAlive, ONCE, OPEN, SERVER, testServers } from "../../support/servers.ts";

Deno.test("a URL has a host on which its socket answers", () => {
  const cases = [
    ["127.0.0.1", "[::1]", "[::1]"],
    ["[::1]", "0.0.0.0", "127.0.0.1"],
    ["localhost", "192.168.1.2", "192.168.1.2"],
    ["localhost", "[::1]", "localhost"],
    ["127.0.0.1", "*", "127.0.0.1"],
    ["0.0.0.0", "0.0.0.0", "0.0.0.0"],
  ];
  for (const [printed, host, expected] of cases) {
    const [{ url }] = chooseEndpoints([{ pid: 1, host, port: 81 }], `http://${printed}:81/a`, null);
    assertEquals(url, `http://${expected}:81/a`);
  }
});

const SLOW_STARTS = {
  "a start that is busy for over 3 s": [
    [],
    `${PATHS.node} -e 'for (const end = Date.now() + 4500; Date.now() < end;);'`,
  ],
  "a start that keeps printing": [[], "for _ in 1 2 3 4 5 6 7 8 9; do echo .; sleep 0.5; done"],
  "a quiet start within the time that was given": [["--timeout", "60s"], "sleep 4.5"],
  "a start whose helper listens first": [
    [],
    `{ ${shellLine(SERVER)} --quiet & }; until [ -s starts.txt ]; do sleep 0.05; done; sleep 1`,
  ],
};

for (const [name, [flags, before]] of Object.entries(SLOW_STARTS)) {
  testServers(`${name} gives the app's URL`, async (project) => {
    const server = await project.started(
      ...flags,
      "--",
      "sh",
      "-c",
      `${before}; exec ${shellLine(SERVER)}`,
    );
    assertEquals([server.confirmed, (await ask(server.url)).pid], [true, server.pid]);
  }, ONCE);
}

testServers("a suspended server is not confirmed", async (project) => {
  const { pid, url } = await project.started("--", ...SERVER);
  Deno.kill(pid, "SIGSTOP");
  const status = await project.asAgent("status");
  assertEquals([status.running, status.url, status.confirmed], [true, url, false]);
}, ONCE);

testServers(
  "in the foreground, a server that detaches itself and listens later is found",
  async (project, { cli }) => {
    const port = freePort();
    const argv = [...cli, "run", "--", ...OPEN, ...SERVER, "--delay=300", `--port=${port}`];
    assertEquals((await exec(argv, project.personOptions())).code, 0);
    const { pid } = await eventually(() => ask(`http://127.0.0.1:${port}/`).catch(() => {}));
    assertEquals((await project.asAgent("status")).port, port);
    assertEquals([(await project.asAgent("stop")).stopped, isAlive(pid)], [true, false]);
  },
  ONCE,
);

/** Loads before the command, and makes it believe in a platform whose listing prints this. */
function pretending(platform, listing) {
  const code = `import child from "node:child_process";
    Object.defineProperty(process, "platform", { value: "${platform}" });
    child.execFileSync = () => ${JSON.stringify(listing)};`;
  return [PATHS.node, "--import", `data:text/javascript,${encodeURIComponent(code)}`];
}

testServers("an empty list of processes is no list", async (project) => {
  await project.started("--", ...SERVER);
  const { machine } = project.record();
  for (const [platform, listing] of [["darwin", ""], ["win32", "[]"]]) {
    project.editRecord({ machine: null });
    const code = `import("${
      NODE.url("src/background/mod")
    }").then((api) => console.log(api.listServers()[0].state))`;
    const { stdout } = await exec(
      [...pretending(platform, listing), "-e", code],
      project.options(),
    );
    assertEquals(stdout, "running\n", platform);
  }
  project.editRecord({ machine });
}, { ...ONCE, ignore: !IS_LINUX });
