// Prints the Khronos validator's errors for each file, as JSON: {path: ["CODE at pointer", ...]}.
import fs from "node:fs";
import path from "node:path";
import validator from "gltf-validator";

const errors = {};
for (const file of process.argv.slice(2)) {
    const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
        maxIssues: 0,
        externalResourceFunction: async (uri) =>
            new Uint8Array(fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)))),
    });
    errors[file] = report.issues.messages
        .filter((message) => message.severity === 0)
        .map((message) => `${message.code} at ${message.pointer}`);
}
console.log(JSON.stringify(errors));
