# Checks every mod in this repository, and shows each finding on its line.
#
# It needs the repository variable CIVMOD_REPOSITORY (Settings > Secrets and variables > Actions > Variables):
# the OWNER/NAME of a GitHub repository that holds civmod's source. CIVMOD_REF can pin a tag or commit.
name: civmod

on: [push, pull_request]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - if: vars.CIVMOD_REPOSITORY == ''
        run: |
          echo "::error::Set the repository variable CIVMOD_REPOSITORY to the OWNER/NAME that holds civmod's source."
          exit 1
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/checkout@v6
        with:
          repository: ${{ vars.CIVMOD_REPOSITORY }}
          ref: ${{ vars.CIVMOD_REF }}
          path: .civmod # hidden, so that civmod's own sample mods are not checked
          persist-credentials: false
      - uses: ./.civmod
