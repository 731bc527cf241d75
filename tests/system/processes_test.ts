import { assert, assertEquals } from "@std/assert";
import { IS_WINDOWS } from "../../scripts/support/project.ts";
import { parsePs } from "../../src/system/processes.ts";
import { ps } from "../../src/system/tools.ts";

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
