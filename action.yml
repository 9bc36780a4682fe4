name: civmod
description: Check Civilization VII mods, and show each finding on its line
branding:
  icon: check-circle
  color: yellow

inputs:
  paths:
    description: Mods or folders of mods, one on each line
    default: .
  args:
    description: More options for `civmod check`, such as `--deny-warnings`, separated by spaces
    default: ""
  sarif-file:
    description: Also write the findings to this file, as SARIF
    default: ""

runs:
  using: composite
  steps:
    # The action's own source is built, so the ref that a workflow names is the version that runs.
    - id: source
      name: Identify civmod's source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock src schemas fixtures -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "hash=$hash" >> "$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/civmod
        key: civmod-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}

    - name: Build civmod
      if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/civmod"

    # Saved before the check, because a job that finds errors would not save it afterwards.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/civmod
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - name: Check
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        echo "$RUNNER_TEMP/civmod/bin" >> "$GITHUB_PATH"
        bash "$GITHUB_ACTION_PATH/.github/check.sh" "$RUNNER_TEMP/civmod/bin/civmod"
