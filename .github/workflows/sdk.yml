name: Compare with the SDK

on:
  schedule:
    - cron: "17 6 * * 1"
  workflow_dispatch:
    inputs:
      version:
        description: Version of @anthropic-ai/claude-agent-sdk
        default: latest

permissions:
  contents: read

jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version-file: .dvmrc
      - run: deno task compare-sdk "$VERSION"
        env:
          VERSION: ${{ inputs.version || 'latest' }}
