import { assertEquals, assertStringIncludes } from "@std/assert";
import { IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { identifyAncestors } from "../../src/ancestors/identify.ts";
import { ps, psTable } from "../../src/system/processes/macos.ts";
import { windowsTable } from "../../src/system/processes/windows.ts";
import { walkFrom } from "../../src/system/processes/walk.ts";
import { PATHS, start, testInFolder } from "../support/processes.ts";

const idsFrom = (pid, table) =>
  identifyAncestors(walkFrom(pid, table).processes).map(({ id }) => id);

Deno.test("the walk ends at a cycle, a vanished parent or a denial, and keeps what it saw", () => {
  function outcome(above) {
    const find = (pid) => pid > 7 ? { pid, parent: pid - 1 } : above(pid);
    const { processes, isWhole, problem } = walkFrom(9, { find, argumentsOf: () => [] });
    return [processes.map(({ pid }) => pid), isWhole, problem];
  }
  const deny = () => {
    throw Object.assign(new Error("args --token"), { code: "EACCES" });
  };
  assertEquals(outcome(() => undefined), [[8], false, undefined]);
  assertEquals(outcome(deny), [[8], false, "EACCES"]);
  for (const parent of [9, 0]) {
    assertEquals(outcome((pid) => ({ pid, parent })), [[8, 7], false, undefined]);
  }
  assertEquals(outcome((pid) => ({ pid, parent: pid === 7 ? 1 : 0 })), [
    [8, 7, 1],
    true,
    undefined,
  ]);
});

testInFolder("ps output is split with care for spaces in paths", (dir) => {
  const shell = writeFile(dir, "pi smith/sh", "");
  const agent = writeFile(dir, "my tools/cn", "");
  const rows = ["self", `${shell} -l`, `node ${agent} -p hi`].map((line, index) =>
    `${9 - index} ${8 - index} 1 S Fri Dec 25 08:00:00 2026 ${line}`
  );
  assertEquals(idsFrom(9, psTable(rows.join("\n"))), ["continue"]);
}, { ignore: IS_WINDOWS });

Deno.test("on Windows, a parent that is younger than its child has a reused pid", () => {
  const lookup = windowsTable([
    { pid: 9, parent: 8, line: null, start: "30" },
    {
      pid: 8,
      parent: 7,
      line:
        '"C:\\Program Files\\node.exe" "C:\\a b\\node_modules\\@google\\gemini-cli\\gemini.js" -p',
      start: "20",
    },
    { pid: 7, parent: 0, line: "claude.exe", start: "40" },
  ]);
  assertEquals(idsFrom(9, lookup), ["gemini-cli"]);
});

testInFolder("ps keeps the accents of a path", async (dir) => {
  const { child, done } = start([
    PATHS.node,
    writeFile(dir, "é/wait.js", "setInterval(() => {}, 1e3)"),
  ]);
  const listing = ps(["pid", "ppid", "args"]);
  child.kill();
  await done;
  assertStringIncludes(listing, "é/wait.js");
}, { ignore: IS_WINDOWS });
