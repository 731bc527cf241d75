// Starts a command in a session of its own: fork.cjs stay|leave tagged|bare COMMAND…

const process = require("node:process");
const [fate, variables, file, ...args] = process.argv.slice(2);
const env = variables === "bare" ? {} : process.env;
const child = require("node:child_process").spawn(file, args, {
  detached: true,
  stdio: "inherit",
  env,
});
require("node:fs").appendFileSync("starts.txt", `${child.pid}\n`);
if (fate === "leave") child.unref();
