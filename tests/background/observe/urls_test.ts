// `run` reports what listens.

import { assertEquals } from "@std/assert";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { shellLine, writeFile } from "../../../scripts/support/project.ts";
import { chooseEndpoints, confirmedBy, localUrls } from "../../../src/background/observe/urls.ts";
import { eventually } from "../../support/processes.ts";
import {
  ask,
  freePort,
  isAlive,
  ONCE,
  openProject,
  SERVER,
  testServers,
} from "../../support/servers.ts";

Deno.test("only a local URL in the output counts", () => {
  const lines = {
    "Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...": "http://0.0.0.0:8000/",
    "docs at https://vite.dev, app at http://localhost:3000.": "http://localhost:3000",
    "[http://[::1]:4321]": "http://[::1]:4321",
    '{"url":"https://app.localhost/a?b=1"}': "https://app.localhost/a?b=1",
    "http://localhost.example.com:3000/": undefined,
    "http://localhost@example.com/": undefined,
    "http://192.168.1.2:3000/": undefined,
  };
  for (const [line, url] of Object.entries(lines)) assertEquals(localUrls(line)[0]?.url, url, line);
});

Deno.test("printed URLs choose among the sockets, and give their scheme and path", () => {
  const listeners = [[1, 40000], [1, 5173], [1, 5173], [2, 3001], [3, 9229], [4, 9230]].map((
    [pid, port],
  ) => ({ pid, port, host: "127.0.0.1" }));
  const printed =
    "proxy to http://localhost:8080 ws://127.0.0.1:9230/id https://localhost:5173/app/ https://localhost:5173/later";
  const urlsFor = (wanted) => chooseEndpoints(listeners, printed, wanted).map(({ url }) => url);
  assertEquals(urlsFor(null), ["https://localhost:5173/app/", "http://localhost:3001/"]);
  assertEquals(urlsFor(3001), ["http://localhost:3001/", "https://localhost:5173/app/"]);
  assertEquals(confirmedBy(chooseEndpoints(listeners, printed, 80), 80), undefined);
});

Deno.test("a tool's own page gives way to a URL above it, unless it has a key", () => {
  const chosen = (...paths) =>
    chooseEndpoints(
      [{ pid: 1, port: 81, host: "*" }],
      paths.map((path) => `http://localhost:81${path}`).join(" "),
      null,
    )[0].url.slice(19);
  assertEquals(chosen("/tool/api", "/tool/api/more", ""), "");
  assertEquals([chosen("/a/b/", "/c"), chosen("/lab?token=1", "/"), chosen("/", "")], [
    "/a/b/",
    "/lab?token=1",
    "/",
  ]);
});

testServers(
  "a stranger's URL and a debugger's port do not win, and a silent socket is found",
  async (project) => {
    const stranger = Deno.listen({ hostname: "127.0.0.1", port: 0 });
    try {
      const command = [SERVER[0], "--inspect=127.0.0.1:0", SERVER[1], "--quiet", "--delay=500"];
      const line = `echo API_URL=http://127.0.0.1:${stranger.addr.port}; exec ${
        shellLine(command)
      }`;
      const server = await project.started("--", "sh", "-c", line);
      assertEquals([server.urls, server.confirmed], [[`http://localhost:${server.port}/`], true]);
      assertEquals((await ask(`http://127.0.0.1:${server.port}/`)).pid, server.pid);
    } finally {
      stranger.close();
    }
  },
);

testServers(
  "a quiet command is ready once it is at rest, unconfirmed, and gains its URL later",
  async (project) => {
    const line = `echo http://localhost:1/; until [ -e go ]; do sleep 0.05; done; exec ${
      shellLine(SERVER)
    }`;
    const server = await project.started("--", "sh", "-c", line);
    assertEquals([server.url, server.urls, server.confirmed, server.uptime_s >= 3], [
      null,
      [],
      false,
      true,
    ]);
    writeFile(project.cwd, "go", "");
    const { url } = await eventually(async () => {
      const status = await project.asAgent("status");
      return status.confirmed && status.url.includes("127.0.0.1") && status;
    });
    assertEquals((await ask(url)).pid, server.pid);
    const brief = await project.started("--name", "b", "--timeout", "300ms", "--", "sleep", "60");
    assertEquals([brief.confirmed, isAlive(brief.pid)], [false, true]);
  },
  ONCE,
);

testServers(
  "of two projects that want one port, only its holder runs",
  async (project, { cli }, dir) => {
    const port = `${freePort()}`;
    const other = openProject(cli, dir, "other");
    const loser = other.asAgent(
      "run",
      "--port",
      port,
      "--",
      "sh",
      "-c",
      "touch started; exec sleep 60",
    );
    await eventually(() => existsSync(join(other.cwd, "started")));
    await project.started("--port", port, "--", ...SERVER, `--port=${port}`);
    assertEquals([(await loser).error.code, (await other.asAgent("status")).running], [
      "port-in-use",
      false,
    ]);
  },
  ONCE,
);

testServers(
  "a port that another program opens for the command, as Docker does, is a guess",
  async (project) => {
    const port = freePort();
    const run = project.started(
      "--port",
      `${port}`,
      "--",
      "sh",
      "-c",
      "touch started; exec sleep 60",
    );
    await eventually(() => existsSync(join(project.cwd, "started")));
    const proxy = Deno.listen({ hostname: "127.0.0.1", port });
    const { url, confirmed } = await run.finally(() => proxy.close());
    assertEquals([url, confirmed], [`http://localhost:${port}/`, false]);
  },
  ONCE,
);
