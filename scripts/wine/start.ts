/**
 * Runs on Windows Deno, and starts the program that a JSON file describes. Wine itself would
 * overwrite `PATH`, `USERPROFILE` and `TEMP`.
 */

const { program, ...options } = JSON.parse(Deno.readTextFileSync(Deno.args[0] ?? ""));
Deno.exit((await new Deno.Command(program, options).spawn().status).code);
