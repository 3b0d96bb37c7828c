# Builds every package. A tag such as v0.2.0 puts them in a draft release; a run by hand only builds.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  # The Rust that Cargo.toml names.
  RUST: "1.95"

jobs:
  trainer:
    name: Trainer and wheel (${{ matrix.runner }})
    strategy:
      fail-fast: false
      matrix:
        include:
          # What is built in these containers runs with glibc 2.28 or later.
          - runner: ubuntu-24.04
            container: quay.io/pypa/manylinux_2_28_x86_64
          - runner: ubuntu-24.04-arm
            container: quay.io/pypa/manylinux_2_28_aarch64
          - runner: macos-15-intel
          - runner: macos-15
          # A keeper's computer may lack Visual C++'s runtime.
          - runner: windows-2025
            rustflags: -Ctarget-feature=+crt-static
          - runner: windows-11-arm
            rustflags: -Ctarget-feature=+crt-static
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      # The crates' licences are links.
      - run: git config --global core.symlinks true
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUST }}
      - if: matrix.container
        run: echo /opt/python/cp312-cp312/bin >> "$GITHUB_PATH"
      - if: ${{ !matrix.container }}
        uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo xtask package trainer
      - run: cargo xtask package python
      - name: Take both from init to an answer
        run: |
          python -m pip install --no-index --find-links target/packages hcnn
          mkdir "$RUNNER_TEMP/kiosk"
          cd "$RUNNER_TEMP/kiosk"
          cmake -E tar xf "$GITHUB_WORKSPACE"/target/packages/hcnn-trainer-*.zip
          hcnn/trainer init
          hcnn/trainer fit
          trainer export
          hcnn/trainer ask model.hcnn --json "what time do you close today?" > reply.json
          grep -q '^{"answer":"opening_hours"' reply.json
          python -c 'import hcnn; assert hcnn.Model.load("model.hcnn").ask("what time do you close today?").answer == "opening_hours"'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: target/packages/*
          if-no-files-found: error

  libraries:
    name: Packages for any computer
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: dtolnay/rust-toolchain@master
        with:
          toolchain: ${{ env.RUST }}
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Check that the committed engine is this source's
        run: cargo xtask web
      - run: cargo xtask package npm
      - name: Install Espressif's toolchain, for the ESP32 and ESP32-S3
        uses: esp-rs/xtensa-toolchain@v1.6
        with:
          buildtargets: esp32,esp32s3
          override: false
          # 1.94 and 1.95 stop at "Cannot select: PCREL_WRAPPER" on some constants.
          version: 1.93.0.0
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - run: |
          for package in arduino esp-idf zephyr c; do
            cargo xtask package "$package" --xtensa true --url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
          done
      - uses: actions/upload-artifact@v4
        with:
          name: libraries
          path: target/packages/*
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [trainer, libraries]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum hcnn* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes hcnn* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
