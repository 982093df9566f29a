; On gfx12 the entry wait is five instructions, and the fix moves them all.
; RUN: %findings --select entry-wait-order %s | FileCheck %s
; CHECK: twice: error: the entry wait comes before 2 leading meta instructions
; CHECK-NEXT: total: 1 found

; RUN: cp %s %t.s
; RUN: amdgpu-lint --select entry-wait-order --fix %t.s
; RUN: grep -v '^;' %t.s | FileCheck %s --check-prefix=FIXED
; FIXED:      .cfi_startproc
; FIXED-NEXT: DEBUG_VALUE
; FIXED-NEXT: .cfi_undefined 1
; FIXED-NEXT: s_wait_loadcnt_dscnt
; FIXED-NEXT: s_wait_expcnt
; FIXED-NEXT: s_wait_samplecnt
; FIXED-NEXT: s_wait_bvhcnt
; FIXED-NEXT: s_wait_kmcnt
; FIXED-NEXT: v_add_nc_u32

	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.text
	.type twice,@function
twice:
	.cfi_startproc
	s_wait_loadcnt_dscnt 0x0
	s_wait_expcnt 0x0
	s_wait_samplecnt 0x0
	s_wait_bvhcnt 0x0
	s_wait_kmcnt 0x0
	;DEBUG_VALUE: twice:a <- $vgpr0
	.cfi_undefined 1
	v_add_nc_u32 v0, v0, v0
	s_setpc_b64 s[30:31]
	.cfi_endproc
