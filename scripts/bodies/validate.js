// Prints the Khronos validator's counts for a .glb and its first messages, and exits with 1 if there is any error.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

validateBytes(new Uint8Array(readFileSync(process.argv[2])), { maxIssues: 0 }).then(({ issues }) => {
  const serious = issues.messages.filter((message) => message.severity <= 1);
  console.log(`${issues.numErrors} errors, ${issues.numWarnings} warnings`);
  serious.slice(0, 5).forEach(({ code, pointer }) => console.log(`    ${code} ${pointer}`));
  process.exitCode = issues.numErrors > 0 ? 1 : 0;
});
