// Runs in the extension host. The results go to a file, where the outer test reads them.
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");
const Mocha = require("mocha");
const vscode = require("vscode");

exports.run = async () => {
  const mocha = new Mocha({ ui: "tdd", timeout: 60_000, reporter: class {} }).addFile(
    join(__dirname, "suite.cjs"),
  );
  const results = { passed: 0, failures: [] };
  await new Promise((resolve) =>
    mocha
      .run(resolve)
      .on("pass", () => results.passed++)
      .on("fail", ({ title }, error) => results.failures.push(`${title}: ${error.message}`)),
  );
  writeFileSync(
    join(vscode.workspace.workspaceFolders[0].uri.fsPath, "results.json"),
    JSON.stringify(results),
  );
};
