# always_run: pre-commit does not pass deleted files, and would skip a commit that only deletes.
# require_serial: all files go to one run, so that each mod is checked once.
# verbose: warnings would otherwise be hidden whenever there is no error.

- id: civmod
  name: civmod
  description: Check the Civilization VII mods that a commit changes. Builds civmod on first use.
  entry: civmod check --changed
  language: rust
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: civmod-installed
  name: civmod
  description: Check the Civilization VII mods that a commit changes, with the civmod on the PATH.
  entry: civmod check --changed
  language: system
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
