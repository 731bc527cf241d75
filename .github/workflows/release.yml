name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# After the tests, the three jobs are independent, and each can be run again.
jobs:
  test:
    uses: ./.github/workflows/test.yml

  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"

  jsr:
    needs: [test, version]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci
      - name: Publish, which skips a version that is already there
        run: npx deno publish

  npm:
    needs: [test, version]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci
      - name: Build with dnt, and test that package
        run: |
          npx deno task build:npm
          diff <(cd esm && find . -type f | sort) <(cd npm/esm && find . -type f | sort)
          npx deno test -A --no-check tests/package_test.ts -- npm
      - name: Stage it for a maintainer's approval, unless it is already there
        working-directory: npm
        # Provenance needs the manifest to name the repository. Staging needs npm 11.15.
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          case "$GITHUB_REF_NAME" in *-*) tag=next ;; *) tag=latest ;; esac
          if [ -n "$(npm view "is-ai-agent@${GITHUB_REF_NAME#v}" version 2> /dev/null)" ]; then
            echo "This version is already published."
          elif npx -y npm@11.19.1 stage publish --provenance --access public --tag "$tag" 2> "$RUNNER_TEMP/error"; then
            echo "::notice::Approve the staged version on npmjs.com, or with npm stage approve."
          else
            cat "$RUNNER_TEMP/error"
            # A conflict means that an earlier run staged this version.
            grep -q "code E409" "$RUNNER_TEMP/error"
          fi

  executables:
    needs: [test, version]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci
      - name: Compile
        run: |
          for target in {linux,darwin,windows}-{x64,arm64}; do
            npx deno task compile --target "bun-$target" --outfile "dist/is-ai-agent-$target"
          done
          CLAUDECODE=1 dist/is-ai-agent-linux-x64 -o json
      - name: Attach them to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1 ||
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes
          gh release upload "$GITHUB_REF_NAME" dist/* --clobber
