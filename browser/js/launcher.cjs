// Stands in for Playwright's cli.js. playwright-go asks for the version before
// every start, and the real file loads all of Playwright to answer.
if (process.argv[2] === "--version") {
  process.stdout.write(require("./package.json").version);
} else {
  require("./playwright-cli.js");
}
