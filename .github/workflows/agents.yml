name: Real agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  agents:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: mamba-org/setup-micromamba@v2
      - run: sudo apt-get install -y tmux
      - run: npm ci
      - name: Allow user namespaces, which the isolation needs
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Run the latest agents
        shell: bash
        run: npx deno task agents --latest --record | tee -a "$GITHUB_STEP_SUMMARY"
      - name: Show what changed in them
        if: ${{ !cancelled() }}
        run: git diff tests/fixtures
