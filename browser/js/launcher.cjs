// Stands in for Playwright's cli.js. playwright-go asks for the version before
// every start, and the real file loads all of Playwright to answer.
if (process.argv[2] === "--version") {
  process.stdout.write(require("./package.json").version);
} else {
  // Its input closes when ofb ends. Playwright would then wait up to 30 s for a browser that is already gone.
  if (process.argv[2] === "run-driver") process.stdin.once("close", () => process.exit());
  require("./playwright-cli.js");
}
