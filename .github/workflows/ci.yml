name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  dev:
    name: ./dev ${{ matrix.command }} on ${{ matrix.image }}
    runs-on: ubuntu-latest
    container: ${{ matrix.image }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        image: ["debian:12"]
        command: [test, lint, cross, package]
        include:
          - { image: "debian:13", command: test }
    env:
      CCACHE_DIR: /var/cache/ccache
    steps:
      # Without git the checkout is an archive, and the lint could not list its files.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v4
        with:
          path: /var/cache/ccache
          key: ${{ matrix.image }}-${{ matrix.command }}-${{ github.sha }}
          restore-keys: ${{ matrix.image }}-${{ matrix.command }}-
      - run: ./dev ${{ matrix.command }}
