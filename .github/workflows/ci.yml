name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: Swatinem/rust-cache@v2
      - run: git ls-files -z '*.rs' | xargs -0 rustfmt --edition 2024 --check
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Pass a sound mod
        uses: ./
        with:
          paths: fixtures/mods/scriptorium
          args: --deny-warnings
      - name: Fail a broken one
        id: broken
        uses: ./
        continue-on-error: true
        with:
          paths: fixtures/mods/first-draft
          sarif-file: civmod.sarif
      - name: Confirm the failure and its cause
        env:
          OUTCOME: ${{ steps.broken.outcome }}
        run: |
          test "$OUTCOME" = failure
          jq -e '.runs[0].results | any(.ruleId == "foreign-key")' civmod.sarif
