import { assertEquals, assertThrows } from "@std/assert";
import { windowsCommand } from "../../src/system/windows_command.ts";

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
