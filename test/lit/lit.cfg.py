# flake8: noqa: F821
"""Configures lit, which supplies `config`."""

import os
import shutil
import sys

import lit.formats

config.name = "amdgpu-lint"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".ll", ".mir", ".s", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test", "lit")
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools_dir, os.environ["PATH"]]
)

# `%exits 1 COMMAND` tells a finding from a failure to check, which `not` cannot.
config.substitutions += [
    ("%exits", f'"{config.test_source_root}/Inputs/exits"'),
    ("%findings", f'"{sys.executable}" "{config.test_source_root}/Inputs/findings.py"'),
    ("%python", f'"{sys.executable}"'),
    ("%root", config.source_dir),
    ("%build", config.build_dir),
]
# Tests match every finding, with no line broken. Those in command/ see the report as users do.
config.substitutions.append((r"(?<![\w/.-])amdgpu-lint(?= )", "amdgpu-lint --all --verbose"))
config.available_features.update(
    f"llc-{release}" for release in range(10, 23) if shutil.which(f"llc-{release}")
)
