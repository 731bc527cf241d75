// A dev server for tests. It prints what source.ts holds after `print:`, at its start and a while after the file changes.
const { readFileSync, watch } = require("node:fs");
const { createServer } = require("node:http");
const process = require("node:process");

function build() {
  const text = readFileSync("source.ts", "utf8");
  if (text.startsWith("print:")) console.error(text.slice(6));
  if (text.endsWith("exit")) process.exit(3);
}

let timer;
watch("source.ts", () => {
  clearTimeout(timer);
  timer = setTimeout(build, Number(process.env.DELAY ?? 20));
});

console.log("fertig in 31 ms");
build();
const server = createServer(({ url, method }, response) => {
  console.log(`${method} ${url}`);
  const [, action, value] = url.split("/");
  if (action === "hang") return;
  if (action === "drop") return response.destroy();
  if (action === "status") response.statusCode = Number(value);
  if (action === "to") response.writeHead(302, { location: decodeURIComponent(value) });
  if (action === "stack") response.statusCode = 500;
  const stack = "Error: ./source.ts:2:3\nError: Expression expected";
  response.end(
    JSON.stringify({
      secret: process.env.SECRET,
      pid: process.pid,
      ...action === "stack" && { stack },
    }),
  );
}).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/`));
