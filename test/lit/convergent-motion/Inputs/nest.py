"""Prints a function with a cross-lane operation inside so many divergent loops."""

import sys

depth = int(sys.argv[1])
print("define i32 @nest(i32 %x, i1 %again) {\n  br label %head0")
for level in range(depth):
    print(f"head{level}:\n  br label %head{level + 1}")
print(f"head{depth}:\n  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %x)")
for level in reversed(range(depth)):
    print(f"  br i1 %again, label %head{level}, label %past{level}\npast{level}:")
print("  ret i32 %first\n}")
