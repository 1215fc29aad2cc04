name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  run:
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: tests, command: .ci/run }
          - { name: packages, command: make dist }
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The tests take their programs from Debian 12. They need to be root and to have its privileges,
    # since they make namespaces and cgroups and read other users' processes.
    container:
      image: debian:12
      options: --privileged --init --ulimit core=-1
    steps:
      - name: Install what the checkout and the scripts need
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends ca-certificates git make procps
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Let the kernel write a core into the folder of the program that crashed
        run: sysctl -w kernel.core_pattern=core
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ${{ matrix.command }}
      - if: matrix.name == 'packages'
        uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/
          if-no-files-found: error
