repos:
  - repo: local
    hooks:
      - id: civmod
        name: civmod
        entry: civmod check --changed
        language: system
        always_run: true # also when a commit only deletes files
        require_serial: true
        verbose: true # show warnings
        stages: [pre-commit, pre-merge-commit, pre-push, manual]
