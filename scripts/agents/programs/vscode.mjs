// Uses a running code-server as a person would: vscode.mjs FOLDER PROJECT (ACTION ARGUMENT)…
// `chat` sends a prompt, `terminal` types a line, and `task` runs the build task and waits for a file.

import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

const [folder, project, ...words] = process.argv.slice(2);
const ADDRESS = `http://127.0.0.1:18081/?folder=${project}`;
const LAST_WORDS = "The probe has run.";

async function until(test) {
  for (const deadline = Date.now() + 90_000; !await test(); await sleep(300)) {
    if (Date.now() > deadline) throw new Error(`never became true: ${test}`);
  }
}

await until(() => fetch(ADDRESS).catch(() => false));
const browser = await createRequire(`${folder}/`)("playwright-core").chromium.launch({
  executablePath: process.env.PATH.split(delimiter).map((each) => join(each, "chromium"))
    .find(existsSync),
});
const page = await browser.newPage({ viewport: { width: 1300, height: 800 } });
page.setDefaultTimeout(60_000);

/** Runs a command of the palette. Until its extension has loaded, the palette does not list it. */
async function command(title) {
  await until(async () => {
    await page.keyboard.press("Escape");
    await page.keyboard.press("F1");
    await page.keyboard.type(title);
    await sleep(700);
    return await page.locator(".quick-input-list .monaco-list-row.focused", { hasText: title })
      .isVisible();
  });
  await page.keyboard.press("Enter");
}

const ACTIONS = {
  async chat(prompt) {
    // This wakes the extension that reads the list of models.
    await command("Chat: Manage Language Models");
    await page.locator(".models-widget, .ai-models-management-editor").getByText("mock").first()
      .waitFor();
    await page.keyboard.press("Escape");
    await page.locator(".interactive-input-part .monaco-editor").first().click();
    await page.keyboard.type(prompt);
    await page.keyboard.press("Enter");
    await until(async () => {
      await page.getByRole("button", { name: /^(Allow|Trust)\b/ }).first().click({ timeout: 200 })
        .catch(() => {});
      const isBusy = await page.locator(".chat-response-loading").count() > 0;
      return !isBusy &&
        await page.locator(".interactive-response", { hasText: LAST_WORDS }).count();
    });
  },
  async terminal(line) {
    await command("Terminal: Create New Terminal");
    await page.locator(".xterm-rows", { hasText: /[$#]\s/ }).waitFor();
    await page.keyboard.type(`${line}; echo done-$((40 + 2))\n`);
    await page.locator(".xterm-rows", { hasText: "done-42" }).waitFor();
  },
  async task(file) {
    // Until the editor has read the project's tasks, the command only offers to make one.
    await until(async () => {
      await command("Tasks: Run Build Task");
      await sleep(5000);
      return existsSync(file);
    });
  },
};

try {
  await page.goto(ADDRESS);
  await page.locator(".monaco-workbench .explorer-folders-view").waitFor();
  for (let index = 0; index < words.length; index += 2) {
    await ACTIONS[words[index]](words[index + 1]);
  }
} finally {
  await page.screenshot({ path: `${project}/results/screen.png` });
  await browser.close();
}
