name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  publish:
    needs: test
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
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(npx deno run cli.ts --version)"
      - name: Build with dnt, and test that package
        run: |
          npx deno task build:npm
          diff <(cd esm && find . -type f | sort) <(cd npm/esm && find . -type f | sort)
          npx deno test -A --no-check tests/package_test.ts -- npm
      - name: Publish to JSR
        run: npx deno publish
      - name: Publish to npm
        working-directory: npm
        # Provenance needs the manifest to name the repository that built it.
        run: |
          npm pkg set repository.type=git "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          npm publish --provenance --access public

  executables:
    needs: publish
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
        run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
