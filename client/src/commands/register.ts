import * as vscode from "vscode";
import { redrawn } from "../editors.js";
import { showingErrors } from "../messages.js";

export type Commands = Record<string, (...args: never[]) => unknown>;

const WARM_UP = Symbol();

/**
 * VS Code holds a command's first use back while it looks for extensions to activate, so a later key can overtake
 * it. Each command is therefore used once here, to no effect.
 */
export function register(commands: Commands): vscode.Disposable[] {
  void redrawn();
  return Object.entries(commands).map(([name, command]) => {
    const registration = vscode.commands.registerCommand(`tagsure.${name}`, (...args: never[]) =>
      args[0] === WARM_UP ? undefined : showingErrors(() => command(...args)),
    );
    void vscode.commands.executeCommand(`tagsure.${name}`, WARM_UP);
    return registration;
  });
}
