/** Programs whose names say nothing about a user, so that output which is safe to paste may name them. */
const PROGRAMS: ReadonlySet<string> = new Set(
  ("afplay amplihack-hooks awk bash bc biome black bun bunx cargo claude clang-format cmd curl deno docker " +
    "dotnet eslint fd flake8 gawk gh git go gofmt goimports grep gtimeout isort java jq just make mypy node " +
    "notify-send npm npx osascript paplay perl php pip pipx pnpm poetry powershell pre-commit prettier pwsh py " +
    "pyright pytest python python3 rg rubocop ruby ruff rustfmt say sed sh shellcheck shfmt sqlite3 " +
    "terminal-notifier terraform timeout tmux ts-node tsc tsx uv uvx wget yarn yq zsh").split(" "),
);

export function isWellKnownProgram(name: string): boolean {
  return PROGRAMS.has(name);
}
