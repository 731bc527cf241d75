// Opens a program as `--open` does, in its own session and with no output: open.cjs PROGRAM ARGUMENT…

const [file, ...args] = require("node:process").argv.slice(2);
const child = require("node:child_process").spawn(file, args, { detached: true, stdio: "ignore" });
require("node:fs").appendFileSync("starts.txt", `${child.pid}\n`);
child.unref();
