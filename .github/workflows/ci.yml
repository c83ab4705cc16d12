name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  PRIMER_WARNINGS_AS_ERRORS: "1"

jobs:
  emulator:
    strategy:
      matrix:
        include:
          - { system: ubuntu-24.04, compiler: g++ }
          - { system: ubuntu-24.04, compiler: clang++ }
          - { system: ubuntu-22.04, compiler: g++ } # which has no clang 19 to install
    runs-on: ${{ matrix.system }}
    env:
      CXX: ${{ matrix.compiler }}
      PRIMER_REQUIRE_SANDBOX: "1"
    steps:
      - uses: actions/checkout@v5
      - name: Let bubblewrap create user namespaces, which Ubuntu 24.04's AppArmor forbids
        if: matrix.system == 'ubuntu-24.04'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: ./quickstart test --cpu --all
      - name: Run the tests that need root, as Gradescope's autograder has it
        run: sudo "$(command -v ctest)" --preset cpu -R AsRoot --no-tests=error

  nvcc:
    runs-on: ubuntu-24.04
    container: nvidia/cuda:13.0.0-devel-ubuntu24.04
    steps:
      - uses: actions/checkout@v5
      - run: apt-get update && apt-get install -y cmake libarchive-dev libcli11-dev libgtest-dev libpcre2-dev libstb-dev libutf8proc-dev nlohmann-json3-dev
      - run: cmake --preset gpu -DCMAKE_CUDA_ARCHITECTURES=75 -DPRIMER_WARNINGS_AS_ERRORS=ON
      - run: cmake --build --preset gpu -j "$(nproc)"
      - run: .ci/hopper

  # To opt in, register a runner and set the repository variable PRIMER_GPU_RUNNER to its label.
  # It never runs a pull request's code.
  gpu:
    if: vars.PRIMER_GPU_RUNNER != '' && github.event_name == 'push'
    runs-on: [self-hosted, "${{ vars.PRIMER_GPU_RUNNER }}"]
    env:
      PRIMER_REQUIRE_GPU: "1"
      PRIMER_REQUIRE_SANDBOX: "1"
    steps:
      - uses: actions/checkout@v5
      - run: ./quickstart test lab --all
