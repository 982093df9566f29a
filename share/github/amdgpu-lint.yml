# Gates a checkout of llvm-project: builds its llc, lints the AMDGPU tests with it, and uploads the
# findings to code scanning. Copy it to .github/workflows/, commit a baseline, and set the repository
# variable AMDGPU_LINT_GIT_URL to where amdgpu-lint can be cloned from.
name: amdgpu-lint

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  TESTS: llvm/test/CodeGen/AMDGPU
  BASELINE: amdgpu-lint-baseline.json

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install the tools
        run: |
          apt-get update
          apt-get install -y git cmake ninja-build python3 file dpkg-dev clang-22 llvm-22-dev \
            lld-22 libcli11-dev nlohmann-json3-dev zlib1g-dev libzstd-dev python3-wheel
      - uses: actions/checkout@v4
      - name: Build llc
        run: |
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_TARGETS_TO_BUILD=AMDGPU \
            -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
          cmake --build build --target llc
          install -D build/bin/llc tools/llc
      - name: Build amdgpu-lint
        env:
          URL: ${{ vars.AMDGPU_LINT_GIT_URL }}
        run: |
          git clone --depth 1 -- "$URL" amdgpu-lint
          cmake -S amdgpu-lint --preset default -DBUILD_TESTING=OFF
          cmake --build amdgpu-lint/build --target package
          cp amdgpu-lint/build/*.deb tools/
      - uses: actions/upload-artifact@v4
        with:
          name: tools
          path: tools

  lint:
    needs: build
    runs-on: ubuntu-latest
    container: debian:12
    permissions:
      actions: read
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y git
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: tools
          path: tools
      - name: Lint
        env:
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          apt-get install -y ./tools/*.deb
          chmod +x tools/llc
          amdgpu-lint --llc tools/llc "$TESTS" --baseline "$BASELINE" --shard "$SHARD" \
            --format sarif -o lint.sarif
      - name: Upload the findings
        if: ${{ !cancelled() && hashFiles('lint.sarif') != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: lint.sarif
          category: amdgpu-lint-${{ matrix.shard }}
