import { assertEquals } from "@std/assert";
import { IS_WINDOWS } from "../../scripts/support/project.ts";
import { ps, PS_COLUMNS, psTable } from "../../src/system/processes/macos.ts";
import { parseLsof } from "../../src/system/processes/lsof.ts";
import { parseProcNet } from "../../src/system/network/linux.ts";
import { parseNetstat } from "../../src/system/network/windows.ts";

Deno.test("ps gives each live process's start time and variables, and no argument passes for one", () => {
  const rows =
    " 12  1  12 Ss   Fri Dec  5 08:00:00 2026  grep A=1\n 13 12  12 Z+ Fri Dec 25 08:00:01 2026 (sh)\n";
  const table = psTable(rows, (_, flag) => flag ? " 12 grep A=1 B=2\n" : " 12  1:02.50\n");
  assertEquals(table.busyMsOf(12), 62_500);
  assertEquals([table.pids(), table.find(12).start], [[12], "Fri Dec  5 08:00:00 2026"]);
  assertEquals([table.variableOf(12, "A"), table.variableOf(12, "B")], [undefined, "2"]);
});

Deno.test("the real ps lists this process", { ignore: IS_WINDOWS }, () => {
  const { start, parent } = psTable(ps(PS_COLUMNS), () => "").find(Deno.pid);
  assertEquals([Date.parse(start) > 0, parent], [true, Deno.ppid]);
});

Deno.test("each platform's list of sockets gives those that listen", () => {
  const proc =
    `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100007F:1435 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 71 1
   1: 0100007F:1435 0100007F:C350 01 00000000:00000000 00:00000000 00000000  1000        0 72 1
   2: 0201A8C0:0050 00000000:0000 0A 00000000:00000000 00:00000000 00000000  1000        0 73 1
   0: 00000000000000000000000001000000:1F90 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000 1000 0 74 1`;
  assertEquals(parseProcNet(proc).map(Object.values), [["71", "127.0.0.1", 5173], [
    "73",
    "192.168.1.2",
    80,
  ], ["74", "[::1]", 8080]]);
  const expected = [[7, "0.0.0.0", 5173], [8, "[fd00::1]", 80]];
  assertEquals(parseLsof("p7\ng7\nR1\ncnode\nf20\nn*:5173\nf21\nn[::1]:80\n"), [
    { pid: 7, parent: 1, group: 7, command: "node", names: ["*:5173", "[::1]:80"] },
  ]);
  const netstat = [
    "  TCP    0.0.0.0:5173   0.0.0.0:0   ABHÖREN   7",
    "  TCP    127.0.0.1:5173   127.0.0.1:50000   HERGESTELLT   7",
    "  TCP    [fd00::1]:80   [::]:0   LISTENING   8",
  ];
  assertEquals(parseNetstat(netstat.join("\r\n")).map(Object.values), expected);
});
