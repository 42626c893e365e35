# Every check, on each push and pull request. The release workflow calls this one for a tag.
name: Test

on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile default
      - name: Let bubblewrap make its namespaces
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Let the image's test serve DNS on loopback
        run: sudo sysctl net.ipv4.ip_unprivileged_port_start=53
      - run: ./test full
      - run: scripts/check-release

  citus:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      HOOKPOST_PG_BIN: /usr/lib/postgresql/17/bin
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Install Citus from its makers' repository
        run: |
          curl --fail --silent --show-error https://install.citusdata.com/community/deb.sh | sudo bash
          sudo apt-get install --yes postgresql-17-citus-13.2
      - run: HOOKPOST_TEST_CITUS_URL=$(scripts/start-citus "$RUNNER_TEMP/citus") ./test citus
