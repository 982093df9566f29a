; RUN: %findings --select mode-leak %s | FileCheck %s
; RUN: llvm-mc -triple=amdgcn-amd-amdhsa -mcpu=gfx900 -filetype=obj %s -o %t.o
; RUN: %findings --select mode-leak %t.o | FileCheck %s

	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.text

; Encoded code does not say who asked for the mode.
; CHECK: returns: warning: the rounding mode is not put back before this return
	.type returns,@function
returns:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 1), 1
	v_cvt_f16_f32 v0, v0
	s_setpc_b64 s[30:31]
	.size returns, .-returns

; CHECK: calls: warning: the rounding mode is not put back before this call
	.type calls,@function
calls:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 1), 1
	v_cvt_f16_f32 v0, v0
	s_swappc_b64 s[30:31], s[6:7]
	s_endpgm
	.size calls, .-calls

; CHECK: one_path: warning: the rounding mode is not put back before this return
	.type one_path,@function
one_path:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 1), 1
	v_cvt_f16_f32 v0, v0
	s_cbranch_execz .Lpath
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 0
.Lpath:
	s_setpc_b64 s[30:31]
	.size one_path, .-one_path

; CHECK: division: warning: the denormal mode is not put back before this return
	.type division,@function
division:
	v_div_scale_f32 v2, vcc, v1, v1, v0
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
	v_fma_f32 v3, v2, v2, v2
	v_div_fmas_f32 v0, v3, v2, v1
	s_setpc_b64 s[30:31]
	.size division, .-division

; Silent: the default is back.
	.type put_back,@function
put_back:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 1), 1
	v_cvt_f16_f32 v0, v0
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 0
	s_setpc_b64 s[30:31]
	.size put_back, .-put_back

; Silent: so it is here.
	.type whole_division,@function
whole_division:
	v_div_scale_f32 v2, vcc, v1, v1, v0
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 3
	v_fma_f32 v3, v2, v2, v2
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0
	v_div_fmas_f32 v0, v3, v2, v1
	s_setpc_b64 s[30:31]
	.size whole_division, .-whole_division

; Silent: setting the mode is what this function is for.
	.type setter,@function
setter:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 2), 1
	s_setpc_b64 s[30:31]
	.size setter, .-setter

; Silent: the compiler never borrows the whole field.
	.type set_rounding,@function
set_rounding:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 5
	v_cvt_f16_f32 v0, v0
	s_setpc_b64 s[30:31]
	.size set_rounding, .-set_rounding

; Silent: the mode dies with the wave.
	.type ends,@function
ends:
	s_setreg_imm32_b32 hwreg(HW_REG_MODE, 2, 1), 1
	v_cvt_f16_f32 v0, v0
	s_endpgm
	.size ends, .-ends

; CHECK: total: 4 found
