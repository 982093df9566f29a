; In encoded code, the callee's own code says what a call changes.
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1030 -filetype=obj %s -o %t.o
; RUN: %findings --select scalar-clobber %s | FileCheck %s --implicit-check-not=silent
; RUN: %findings --select scalar-clobber %t.o | FileCheck %s --implicit-check-not=silent

	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"

.macro function name, body:vararg
	.section .text.\name,"ax",@progbits
	.globl \name
	.type \name,@function
\name:
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	\body
	s_setpc_b64 s[30:31]
	.size \name, .-\name
.endm
.macro direct callee
	s_getpc_b64 s[24:25]
	s_add_u32 s24, s24, \callee@rel32@lo+4
	s_addc_u32 s25, s25, \callee@rel32@hi+12
.endm
.macro by_table callee
	s_getpc_b64 s[24:25]
	s_add_u32 s24, s24, \callee@gotpcrel32@lo+4
	s_addc_u32 s25, s25, \callee@gotpcrel32@hi+12
	s_load_dwordx2 s[24:25], s[24:25], 0
	s_waitcnt lgkmcnt(0)
.endm
.macro across address, callee
	\address \callee
	v_cmp_gt_i32_e64 vcc_hi, 0, v12
	s_swappc_b64 s[30:31], s[24:25]
	v_cndmask_b32_e64 v0, 0, 1, vcc_hi
.endm

; In wave32 this writes only the low half.
function writes_low, v_cmp_eq_u32_e32 vcc_lo, 0, v0
function writes_high, s_mov_b32 vcc_hi, 0

function silent_direct, across direct, writes_low
function silent_by_table, across by_table, writes_low
; CHECK: changed: error: vcc_hi is read after a call that may change it
function changed, across direct, writes_high
; CHECK: further_down: error: vcc_hi is read after a call
function further_down, across direct, changed
; CHECK: recursive: error: vcc_hi is read after a call
function recursive, across direct, recursive
; CHECK: unseen: warning: vcc_hi is read after a call
function unseen, across direct, elsewhere
; CHECK: total: 4 found
