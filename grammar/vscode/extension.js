const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = workspace.getConfiguration("chase");
  const args = ["lsp", ...settings.get("plugins").flatMap((path) => ["--plugin", path])];
  const server = { command: settings.get("command"), args };
  client = new LanguageClient("chase", "Chase scripts", server, { documentSelector: [{ language: "chase" }] });
  return client.start();
};

exports.deactivate = () => client?.stop();
