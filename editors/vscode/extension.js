const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const server = { command: workspace.getConfiguration("jevc").get("path"), args: ["lsp"] };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "jev" }));
  client = new LanguageClient("jevc", "jevc", server, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
