// Starts `civmod lsp`. Every feature lives in the server.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;
let wanted = false;
let restarting: Promise<void> = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("civmod", { log: true });
  const restart = (): Promise<void> => {
    wanted = true;
    restarting = restarting.then(deactivate).then(() => start(log)).catch((error: Error) => log.error(error));
    return restarting;
  };
  const startIf = (isMod: boolean): void => {
    if (isMod && !wanted) void restart();
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("civmod.restart", restart),
    vscode.workspace.onDidOpenTextDocument((document) => startIf(isModData(document))),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (wanted && change.affectsConfiguration("civmod")) void restart();
    }),
  );
  // Any XML or SQL file activates the extension, but other projects get no server and no messages.
  startIf(vscode.workspace.textDocuments.some(isModData));
  startIf((await vscode.workspace.findFiles("**/*.modinfo", undefined, 1)).length > 0);
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) await running.stop();
}

function isModData(document: vscode.TextDocument): boolean {
  const head = document.getText(new vscode.Range(0, 0, 30, 0));
  return document.languageId === "xml" && /<(Database|GameEffects)\b|xmlns="ModInfo"/.test(head);
}

async function start(log: vscode.LogOutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("civmod");
  const command = unquoted(settings.get("path", "")) || "civmod";
  const game = unquoted(settings.get("game", ""));
  const args = ["lsp", ...settings.get<string[]>("with", []).map((mod) => `--with=${unquoted(mod)}`)];
  if (game) args.push(`--game=${game}`);
  if (settings.get("notes", false)) args.push("--notes");
  // Windows looks for a program in the working folder first, and an untrusted one must not supply it.
  const cwd = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  const options = { cwd: cwd ?? __dirname };
  try {
    await promisify(execFile)(command, ["--version"], options);
  } catch (error) {
    log.error(String(error));
    void offerSettings(`Cannot run "${command}". Install civmod, or set civmod.path to where it is.`);
    return;
  }
  const documentSelector = [{ scheme: "file", pattern: "**/*.{[xX][mM][lL],[sS][qQ][lL],modinfo,js,mjs,css,html}" }];
  client = new LanguageClient("civmod", "civmod", { command, args, options }, {
    documentSelector,
    outputChannel: log,
    initializationOptions: { suggestCommand: "editor.action.triggerSuggest" },
  });
  await client.start();
}

/** Explorer's "Copy as path" adds quotes. */
function unquoted(path: string): string {
  return path.trim().replace(/^"(.*)"$/, "$1");
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(message, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "civmod.path");
  }
}
