import { assertEquals, assertStringIncludes } from "@std/assert";
import { IS_WINDOWS, writeFile } from "../../scripts/support/project.ts";
import { identifyAncestors } from "../../src/core/identify.ts";
import { psLookup, windowsLookup } from "../../src/system/listing.ts";
import { ps } from "../../src/system/tools.ts";
import { walkFrom } from "../../src/system/walk.ts";
import { PATHS, start, testInFolder } from "../support/processes.ts";

const idsFrom = (pid, lookup) =>
  identifyAncestors(walkFrom(pid, lookup).processes).map(({ id }) => id);

Deno.test("the walk ends at a cycle, a vanished parent or a denial, and keeps what it saw", () => {
  const table = { 9: { parent: 8, argv: ["codex"] }, 8: { parent: 7, argv: ["pi"] } };
  const deny = () => {
    throw Object.assign(new Error("args --token"), { code: "EACCES" });
  };
  const outcome = (lookup) => {
    const { processes, isWhole, problem } = walkFrom(9, lookup);
    return [processes.map(({ pid }) => pid), isWhole, problem];
  };
  assertEquals(outcome((pid) => table[pid]), [[8], false, undefined]);
  assertEquals(outcome((pid) => table[pid] ?? deny()), [[8], false, "EACCES"]);
  assertEquals(outcome((pid) => table[pid] ?? { parent: 0, argv: [] }), [[8, 7], false, undefined]);
  assertEquals(outcome((pid) => table[pid] ?? { parent: pid === 7 ? 1 : 0, argv: [] }), [
    [8, 7, 1],
    true,
    undefined,
  ]);
  assertEquals(idsFrom(9, (pid) => table[pid] ?? { parent: 9, argv: ["amp"] }), ["pi", "amp"]);
});

testInFolder("ps output is split with care for spaces in paths", (dir) => {
  const [shell, agent] = [writeFile(dir, "pi smith/sh", ""), writeFile(dir, "my tools/cn", "")];
  const lookup = psLookup(` 9 8 self\n 8 7 ${shell} -l\n 7 1 node ${agent} -p hi\n 1 0 launchd\n`);
  assertEquals(idsFrom(9, lookup), ["continue"]);
}, { ignore: IS_WINDOWS });

Deno.test("the real ps gives this process's parent", { ignore: IS_WINDOWS }, () => {
  const { processes } = walkFrom(Deno.pid, psLookup(ps(["pid", "ppid", "args"])));
  assertEquals(processes[0].pid, Deno.ppid);
});

Deno.test("on Windows, a parent that is younger than its child has a reused pid", () => {
  const lookup = windowsLookup([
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
