# Checks every mod in this repository, and shows each finding on its line and in the run's summary.
name: civmod

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/NAME@REF
