name: tests

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
        python: ["3.11", "3.14"] # the compiler reads bytecode, which each version changes
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os != 'Windows'
        run: python3 -m venv .venv && .venv/bin/pip install -e '.[test]' && .venv/bin/pytest -n 4
      - if: runner.os == 'Windows'
        shell: cmd
        run: python -m venv .venv && .venv\Scripts\pip install -e .[test] && .venv\Scripts\pytest -n 4

  bundle:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a C library as new as its builder's, so that is an old one.
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install '.[bundle]' pytest pytest-timeout pexpect
      - run: fastsearch bundle --out lab
      - run: python -m pytest .ci/test_bundle.py
        env:
          BUNDLE: lab
      # An artifact would lose the program's permission to run.
      - run: tar -czf lab.tar.gz lab
      - uses: actions/upload-artifact@v4
        with:
          name: fastsearch-${{ matrix.os }}
          path: lab.tar.gz
