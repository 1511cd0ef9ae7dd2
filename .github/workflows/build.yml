name: Build

on:
  workflow_dispatch:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: ${{ matrix.script }} on Java ${{ matrix.java }}
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        java: ['17', '25']
        script: [test, check-release]
        include:
          - java: '17'
            script: compare-api
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0 # compare-api builds an earlier commit
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
          cache: maven
      # The scripts install their servers with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run the script
        env:
          SCRIPT: ${{ matrix.script }}
        run: scripts/"$SCRIPT"
      - name: Keep the reports
        if: ${{ failure() && matrix.script == 'test' }}
        uses: actions/upload-artifact@v4
        with:
          name: reports-java-${{ matrix.java }}
          path: '*/target/surefire-reports'
