; Functions that turn all lanes on are compared, and an edit of each is found.
; DEFINE: %{llc} = llc -mtriple=amdgcn-amd-amdpal -mcpu=gfx1200 %s
; RUN: %{llc} -stop-after=finalize-isel -o %t.before.mir
; RUN: %{llc} -stop-after=stack-frame-layout -o %t.final.mir
; RUN: amdgpu-lint compare %t.before.mir %t.final.mir --select changed-value --format json | FileCheck %s
; CHECK: "notCompared": []

; RUN: sed 's/4660/4661/' %t.final.mir > %t.after.mir
; RUN: %findings compare %t.before.mir %t.after.mir --select changed-value | FileCheck %s --check-prefix=FOUND
; FOUND: whole_wave_function: error:
; FOUND-NEXT: wakes_all: error:
; FOUND-NEXT: total: 2 found

define amdgpu_gfx_whole_wave i32 @whole_wave_function(i1 %active, i32 %a, i32 %b) {
  %x = select i1 %active, i32 %a, i32 4660
  %y = select i1 %active, i32 %b, i32 3
  %r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %y, i32 %x, i32 273, i32 15, i32 15, i1 false)
  ret i32 %r
}

define amdgpu_gfx i32 @calls_it(i32 %a) {
  %r = call i32 (ptr, ...) @llvm.amdgcn.call.whole.wave(ptr @whole_wave_function, i32 %a, i32 9)
  ret i32 %r
}

define amdgpu_cs_chain void @wakes_all(ptr inreg %next, i32 inreg %mask, i32 %a) {
entry:
  %was = call i1 @llvm.amdgcn.init.whole.wave()
  br i1 %was, label %work, label %tail
work:
  %sum = add i32 %a, 4660
  br label %tail
tail:
  %v = phi i32 [%a, %entry], [%sum, %work]
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %next, i32 %mask, i32 inreg 1, i32 %v, i32 0)
  unreachable
}
