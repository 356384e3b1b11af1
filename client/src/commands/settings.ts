import * as vscode from "vscode";
import { type Loss, LOSS_NAMES, LOSSES } from "../../../server/src/loss/losses.js";
import type { Settings } from "../../../server/src/protocol.js";
import { Notifications } from "../../../server/src/protocol/messages.js";
import type { Server } from "../server.js";

export function setting<Name extends keyof Settings>(name: Name): Settings[Name] {
  return vscode.workspace.getConfiguration("tagsure").get(name)!;
}

/** Writes where the value now comes from, since a user setting would be hidden by the workspace's. */
export async function changeSetting<Name extends keyof Settings>(
  name: Name,
  value: Settings[Name],
): Promise<void> {
  const configuration = vscode.workspace.getConfiguration("tagsure");
  await configuration.update(name, value, configuration.inspect(name)?.workspaceValue === undefined);
}

export async function switchLoss(server: Server, given?: Loss): Promise<void> {
  if (given) return changeSetting("loss", given);
  const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { loss: Loss }>();
  picker.title = "Loss function";
  picker.placeholder = "What does a mistake cost? The hints show each choice as you move.";
  picker.items = LOSS_NAMES.map((loss) => ({
    loss,
    label: loss,
    description: [
      loss === "interpolated" && `λ = ${setting("lambda")}`,
      loss === "span" && `recall weight ${setting("recallWeight")}`,
      loss === setting("loss") && "current",
    ]
      .filter(Boolean)
      .join(", "),
    detail: LOSSES[loss].description,
  }));
  picker.activeItems = picker.items.filter(({ loss }) => loss === setting("loss"));
  picker.onDidChangeActive(([item]) => item && server.notify(Notifications.preview, { loss: item.loss }));
  const chosen = await new Promise<Loss | undefined>((resolve) => {
    picker.onDidAccept(() => resolve(picker.activeItems[0]?.loss));
    picker.onDidHide(() => resolve(undefined));
    picker.show();
  });
  picker.dispose();
  try {
    if (chosen) await changeSetting("loss", chosen);
  } finally {
    server.notify(Notifications.preview, {});
  }
}

export async function setLambda(server: Server, given?: number): Promise<void> {
  const prompt =
    "0 counts wrong tags only, and 1 wrong sentences only. This switches to the interpolated loss.";
  try {
    const preview = (lambda: number): void =>
      server.notify(Notifications.preview, { lambda, loss: "interpolated" });
    const lambda = given ?? (await askForShare("Interpolation weight λ", prompt, setting("lambda"), preview));
    if (lambda === undefined) return;
    await changeSetting("lambda", lambda);
    await changeSetting("loss", "interpolated");
  } finally {
    server.notify(Notifications.preview, {});
  }
}

export async function setThreshold(server: Server, given?: number): Promise<void> {
  const prompt = "A suggestion whose posterior is below this is marked for review.";
  try {
    const preview = (threshold: number): void => server.notify(Notifications.preview, { threshold });
    const threshold =
      given ?? (await askForShare("Confidence threshold", prompt, setting("threshold"), preview));
    if (threshold !== undefined) await changeSetting("threshold", threshold);
  } finally {
    server.notify(Notifications.preview, {});
  }
}

/** Asks for a number from 0 to 1. It takes `0.9`, `0,9` and `90%`. */
export async function askForShare(
  title: string,
  prompt: string,
  value: number,
  preview?: (share: number) => void,
): Promise<number | undefined> {
  const parse = (text: string): number | undefined => {
    const [, digits, percent] = /^\s*(\d*[.,]?\d+)\s*(%?)\s*$/.exec(text) ?? [];
    const share = Number(`${digits?.replace(",", ".")}${percent ? "e-2" : ""}`);
    return share <= 1 ? share : undefined;
  };
  const validateInput = (text: string): string | undefined => {
    const share = parse(text);
    if (share !== undefined) preview?.(share);
    return share === undefined ? "Give a number from 0 to 1, or a percentage such as 90%." : undefined;
  };
  const text = await vscode.window.showInputBox({ title, prompt, value: String(value), validateInput });
  return text === undefined ? undefined : parse(text);
}
