import { assert, assertEquals, assertThrows } from "@std/assert";
import { findLocalUrl, urlScanner } from "../../src/background/readiness.ts";
import { parsePs } from "../../src/system/processes.ts";
import { ps } from "../../src/system/tools.ts";
import { windowsCommand } from "../../src/system/windows_command.ts";
import { IS_WINDOWS } from "../support/processes.ts";

Deno.test("only a local URL shows that a server is ready", () => {
  const lines = {
    "Serving HTTP on 0.0.0.0 port 8000 (http://0.0.0.0:8000/) ...": "http://0.0.0.0:8000/",
    "docs at https://vite.dev, app at http://localhost:3000.": "http://localhost:3000",
    "[http://[::1]:4321]": "http://[::1]:4321",
    '{"url":"https://app.localhost/a?b=1"}': "https://app.localhost/a?b=1",
    "http://localhost.example.com:3000/": undefined,
    "http://localhost@example.com/": undefined,
    "http://192.168.1.2:3000/ ws://localhost:1": undefined,
  };
  for (const [line, url] of Object.entries(lines)) {
    assertEquals(findLocalUrl(line, null)?.url, url, line);
  }
  assertEquals(findLocalUrl("http://localhost:1 http://localhost:2", 2).port, 2);
});

Deno.test("a URL that is split across chunks is read whole", () => {
  const scanner = urlScanner(null);
  const feed = (text) => scanner.feed(new TextEncoder().encode(text));
  assertEquals([feed("x\nhttp://localhost:51"), feed("73")], [undefined, undefined]);
  assertEquals(scanner.peek().port, 5173);
  assertEquals(feed("/\n"), { url: "http://localhost:5173/", port: 5173 });
});

Deno.test("ps gives a start time for each live process", { ignore: IS_WINDOWS }, () => {
  const rows =
    " 12  1  12 Ss   Fri Dec 25 08:00:00 2026  \n 13 12  12 Z+ Fri Dec 25 08:00:01 2026\n";
  assertEquals(parsePs(rows), [{
    pid: 12,
    parent: 1,
    group: 12,
    start: "Fri Dec 25 08:00:00 2026",
  }]);
  const real = parsePs(ps(["pid", "ppid", "pgid", "stat", "lstart"]));
  assert(Date.parse(real.find(({ pid }) => pid === Deno.pid).start) > 0);
});

Deno.test("on Windows a batch file goes through cmd.exe, with its arguments kept as text", () => {
  const files = ["C:\\my bin\\vite.cmd", "C:\\node\\node.exe"];
  const resolve = (...command) =>
    windowsCommand(command, { Path: "C:\\node;C:\\my bin" }, (path) => files.includes(path));
  assertEquals(resolve("node", "a&b"), { argv: ["node", "a&b"], isVerbatim: false });
  assertEquals(resolve("vite", "a&%B%", 'q"\\').argv, [
    "cmd.exe",
    "/d",
    "/s",
    "/c",
    String.raw`"C:\my^ bin\vite.cmd ^^^"a^^^&^^^%B^^^%^^^" ^^^"q\^^^"\\^^^""`,
  ]);
  assertThrows(() => resolve("vite", "a\nb"), Error, "line break");
});
