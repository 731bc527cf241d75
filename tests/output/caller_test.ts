// Whatever acts gives the same answer as detectCaller().

import { assertEquals, assertMatch } from "@std/assert";
import { existsSync } from "node:fs";
import { fakeAgent, typedByPerson } from "../support/fake_agent.ts";
import { script } from "../support/output.ts";
import {
  exec,
  IS_LINUX,
  NODE,
  onTerminal,
  shellLine,
  testInFolder,
  testOnRuntimes,
  writeFile,
} from "../support/processes.ts";

const BODY = 'createLogger().info("hi"); console.log("mode " + resolveMode().format);';
const linuxOnly = { ignore: !IS_LINUX };

testOnRuntimes("the logger and the server commands follow the caller", async (runtime, dir) => {
  const { argv } = script(runtime, dir, BODY);
  const line = `true | ${shellLine(argv)}; true | ${shellLine([...runtime.cli, "status"])}`;
  const output = async (command) =>
    (await exec(command, { cwd: dir, env: { IS_AI_AGENT_STATE_DIR: dir, NO_COLOR: "1" } })).stdout;
  const json = /"message":"hi"[^]*mode json[^]*"state":/;
  const inherited = ["env", "PI_CODING_AGENT=true", "AI_AGENT=pi"];
  const inEditor = fakeAgent(dir, "pi")([...inherited, ...typedByPerson(dir, line)]);
  assertMatch(await output(inEditor), /^[^{]*info +hi[^{]*mode text[^{]*$/);
  assertMatch(await output(typedByPerson(dir, `export CRUSH=1; ${line}`)), json);
  assertMatch(await output(onTerminal(fakeAgent(dir, "cn")(["sh", "-c", line]))), json);
}, linuxOnly);

testInFolder("with no marker, nobody waits for ps or PowerShell", async (dir) => {
  const { file } = script(NODE, dir, `${BODY} canPrompt(); reportErrors();`);
  let runs = 0;
  async function startsProgram(platform, args, env, wrap = (argv) => argv) {
    const sign = `${dir}/started-${runs++}`;
    const disguise = writeFile(
      dir,
      "disguise.cjs",
      `require("child_process").execFileSync = () => (require("fs").writeFileSync("${sign}", ""), "");
      require("tty"); process.stdout; process.stderr;
      Object.defineProperty(process, "platform", { value: "${platform}" });`,
    );
    await exec(wrap([...NODE.argv, "-r", disguise, ...args]), { env });
    return existsSync(sign);
  }
  for (const platform of ["darwin", "win32"]) {
    assertEquals(await startsProgram(platform, [file], {}), false);
    assertEquals(await startsProgram(platform, [file], { CRUSH: "1" }), true);
  }
  const inPipe = (argv) => onTerminal(["sh", "-c", `true | ${shellLine(argv)} | cat`]);
  assertEquals(await startsProgram("darwin", [NODE.cli[1], "-p"], {}, inPipe), false);
  assertEquals(await startsProgram("darwin", [NODE.cli[1], "-p"], {}), true);
}, linuxOnly);
