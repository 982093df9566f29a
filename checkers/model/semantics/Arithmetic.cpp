/// \file
/// Sources: the descriptions of the instructions in AMD's ISA manuals, and for the order of the
/// operands LLVM's SOPInstructions.td and VOP*Instructions.td.
#include "checkers/model/semantics/Arithmetic.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace amdgpulint {
namespace {

enum Flags : uint8_t { Plain = 0, Cellwise = 1, Tests = 2 };

struct Row {
  /// Stems. One that starts with neither `S_` nor `V_` is for both units.
  StringRef Patterns;
  /// The result's `ValueType`, `=`, and those of the sources. `t` is the last type in the name,
  /// and `r` the one before it, if there is one.
  StringRef Signature;
  StringRef Computes;
  uint8_t Flags = Plain;
  /// What its hashes go by, with the type, if not by the stem.
  StringRef Name;
};

constexpr StringRef Add64 = "d=add(a,b);D=add(add(A,B),lt(d,a))";

/// The first row that matches decides. A name with `REV` takes the row of the name without.
constexpr Row Rows[] = {
    {"MOV_B* V_ACCVGPR_* AV_MOV_B*", "t=t", "d=a", Cellwise},
    {"S_MOVK_I32", "w=i", "d=a"},
    {"V_CNDMASK_B32", "w=ffm", "d=select(c,b,a)"},
    {"V_CNDMASK_B16", "h=ggm", "d=select(c,b,a)"},
    {"V_CNDMASK_B64_PSEUDO", "q=qqm", "d=select(c,b,a)", Cellwise},
    {"S_CSELECT_*", "t=ttm", "d=select(c,a,b)", Cellwise},

    {"AND_B*", "t=tt", "d=and(a,b)", Cellwise | Tests},
    {"OR_B*", "t=tt", "d=or(a,b)", Cellwise | Tests},
    {"XOR_B*", "t=tt", "d=xor(a,b)", Cellwise | Tests},
    {"NOT_B*", "t=t", "d=xor(a,-1)", Cellwise | Tests},
    {"S_ANDN1_B*", "t=tt", "d=andn(b,a)", Cellwise | Tests},
    {"S_ANDN2_B*", "t=tt", "d=andn(a,b)", Cellwise | Tests},
    {"S_ORN1_B*", "t=tt", "d=or(xor(a,-1),b)", Cellwise | Tests},
    {"S_ORN2_B*", "t=tt", "d=or(a,xor(b,-1))", Cellwise | Tests},
    {"S_NAND_B*", "t=tt", "d=xor(and(a,b),-1)", Cellwise | Tests},
    {"S_NOR_B*", "t=tt", "d=xor(or(a,b),-1)", Cellwise | Tests},
    {"XNOR_B*", "t=tt", "d=xor(xor(a,b),-1)", Cellwise | Tests},
    {"S_WQM_B*", "t=t", "d=quads(a)", Cellwise | Tests},
    {"V_AND_OR_B32", "w=www", "d=or(and(a,b),c)"},
    {"V_OR3_B32", "w=www", "d=or(or(a,b),c)"},
    {"V_XOR3_B32", "w=www", "d=xor(xor(a,b),c)"},
    {"V_BITOP3_*", "t=ttt", ""},
    {"V_BITOP2_B32", "w=ww", ""},
    {"V_BFI_B32", "w=www", "d=merge(a,b,c)"},

    {"S_ADD_I32", "w=ww", "d=add(a,b);s=shr(andn(xor(a,d),xor(a,b)),31)"},
    {"S_ADDK_I32", "w=wi", "d=add(a,b);s=shr(andn(xor(a,d),xor(a,b)),31)"},
    {"S_SUB_I32", "w=ww", "d=sub(a,b);s=shr(and(xor(a,d),xor(a,b)),31)"},
    {"ADD_U32 V_ADD_CO_U32 V_ADD_I32", "w=ww", "d=add(a,b);s=lt(d,a)"},
    {"SUB_U32 V_SUB_CO_U32 V_SUB_I32", "w=ww", "d=sub(a,b);s=lt(a,b)"},
    {"ADDC_U32", "w=wwm", "u=add(a,b);d=add(u,c);s=or(lt(u,a),lt(d,u))"},
    {"SUBB_U32", "w=wwm", "u=sub(a,b);d=sub(u,c);s=or(lt(a,b),lt(u,c))"},
    {"V_ADD_U16 V_ADD_I16 V_ADD_NC_U16", "t=tt", "d=add(a,b)"},
    {"V_SUB_U16 V_SUB_I16 V_SUB_NC_U16", "t=tt", "d=sub(a,b)"},
    {"ADD_U64 ADD_U64_PSEUDO", "q=qq", Add64},
    {"SUB_U64 SUB_U64_PSEUDO", "q=qq", "d=sub(a,b);D=sub(sub(A,B),lt(a,b))"},
    {"V_ADD3_U32", "w=www", "d=add(add(a,b),c)"},
    {"V_XAD_U32", "w=www", "d=add(xor(a,b),c)"},
    {"V_ADD_LSHL_U32", "w=www", "d=shl(add(a,b),c)"},
    {"V_LSHL_ADD_U32", "w=www", "d=add(shl(a,b),c)"},
    {"V_LSHL_OR_B32", "w=www", "d=or(shl(a,b),c)"},
    {"V_LSHL_ADD_U64", "q=qwq",
     "n=and(b,7);d=add(shllo(a,A,n),c);D=add(add(shlhi(a,A,n),C),lt(d,c))"},
    {"S_LSHL1_ADD_U32", "w=ww", "d=add(shl(a,1),b);s=or(lt(d,b),lt(0,shr(a,31)))"},
    {"S_LSHL2_ADD_U32", "w=ww", "d=add(shl(a,2),b);s=or(lt(d,b),lt(0,shr(a,30)))"},
    {"S_LSHL3_ADD_U32", "w=ww", "d=add(shl(a,3),b);s=or(lt(d,b),lt(0,shr(a,29)))"},
    {"S_LSHL4_ADD_U32", "w=ww", "d=add(shl(a,4),b);s=or(lt(d,b),lt(0,shr(a,28)))"},
    {"S_ABS_I32", "w=w", "d=smax(a,sub(0,a))", Tests},
    {"S_ABSDIFF_I32", "w=ww", "u=sub(a,b);d=smax(u,sub(0,u))", Tests},

    {"S_MUL_I32 V_MUL_LO_*", "t=tt", "d=mul(a,b)"},
    {"S_MULK_I32", "w=wi", "d=mul(a,b)"},
    {"MUL_HI_U32", "w=ww", "d=mulhi(a,b)"},
    {"MUL_HI_I32", "w=ww", "d=smulhi(a,b)"},
    {"MUL_U64 S_MUL_U64_U32_PSEUDO S_MUL_I64_I32_PSEUDO", "q=qq",
     "d=mul(a,b);D=add(mulhi(a,b),add(mul(a,B),mul(A,b)))"},
    {"V_MUL_U32_U24", "w=ww", "d=mul(field(a,0,24),field(b,0,24))"},
    {"V_MUL_I32_I24", "w=ww", "d=mul(sfield(a,0,24),sfield(b,0,24))"},
    {"V_MUL_HI_U32_U24", "w=ww", "d=mulhi(field(a,0,24),field(b,0,24))"},
    {"V_MUL_HI_I32_I24", "w=ww", "d=smulhi(sfield(a,0,24),sfield(b,0,24))"},
    {"V_MAD_U32_U24", "w=www", "d=add(mul(field(a,0,24),field(b,0,24)),c)"},
    {"V_MAD_I32_I24", "w=www", "d=add(mul(sfield(a,0,24),sfield(b,0,24)),c)"},
    {"V_MAD_U16 V_MAD_I16 V_MAD_U32 V_MAD_U32_U16 V_MAD_I32_I16", "r=ttr", "d=add(mul(a,b),c)"},
    {"V_MAD_U64_U32 V_MAD_NC_U64_U32", "q=wwq",
     "d=add(mul(a,b),c);D=add(add(mulhi(a,b),lt(d,c)),C);s=select(eq(D,C),lt(d,c),lt(D,C))"},
    {"V_MAD_I64_I32 V_MAD_NC_I64_I32", "q=wwq",
     "d=add(mul(a,b),c);u=smulhi(a,b);D=add(add(u,lt(d,c)),C);s=shr(merge(xor(u,C),D,C),31)"},

    {"LSHL_B32", "w=ww", "d=shl(a,b)", Tests},
    {"LSHR_B32", "w=ww", "d=shr(a,b)", Tests},
    {"ASHR_I32", "w=ww", "d=sar(a,b)", Tests},
    {"V_LSHL_B16", "h=hh", "d=shl(a,and(b,15))"},
    {"V_LSHR_B16", "h=hh", "d=shr(a,and(b,15))"},
    {"V_ASHR_I16", "i=ih", "d=sar(a,and(b,15))"},
    {"LSHL_B64", "q=qw", "d=shllo(a,A,b);D=shlhi(a,A,b)", Tests},
    {"LSHR_B64", "q=qw", "d=shrlo(a,A,b);D=shrhi(a,A,b)", Tests},
    {"ASHR_I64", "q=qw", "d=sarlo(a,A,b);D=sarhi(a,A,b)", Tests},
    {"V_ALIGNBIT_B32", "w=www", "d=shrlo(b,a,and(c,31))"},
    {"V_ALIGNBYTE_B32", "w=www", "d=shrlo(b,a,shl(and(c,3),3))"},
    {"V_PERM_B32", "w=www", "d=perm(a,b,c)"},
    {"V_BFE_U32", "w=www", "d=field(a,b,c)"},
    {"V_BFE_I32", "w=www", "d=sfield(a,b,c)"},
    {"S_BFE_U32", "w=ww", "n=field(b,16,7);d=select(lt(n,32),field(a,b,n),shr(a,b))", Tests},
    {"S_BFE_I32", "w=ww", "n=field(b,16,7);d=select(lt(n,32),sfield(a,b,n),sar(a,b))", Tests},
    {"S_BFE_U64", "q=qw",
     "n=min(field(b,16,7),64);k=sub(64,n);u=shrlo(a,A,b);U=shrhi(a,A,b);"
     "d=select(n,and(u,shrlo(-1,-1,k)),0);D=select(n,and(U,shrhi(-1,-1,k)),0)",
     Tests},
    {"S_BFE_I64", "q=qw",
     "n=min(field(b,16,7),64);k=sub(64,n);u=sarlo(a,A,b);U=sarhi(a,A,b);v=shllo(u,U,k);"
     "V=shlhi(u,U,k);d=select(n,sarlo(v,V,k),0);D=select(n,sarhi(v,V,k),0)",
     Tests},
    {"BFM_B32", "w=ww", "d=shl(sub(shl(1,a),1),b)"},
    {"S_BFM_B64", "q=ww",
     "u=xor(shllo(-1,-1,a),-1);U=xor(shlhi(-1,-1,a),-1);d=shllo(u,U,b);D=shlhi(u,U,b)"},
    {"S_BREV_B32 V_BFREV_B32", "w=w", "d=reverse(a)"},
    {"S_BREV_B64", "q=q", "d=reverse(A);D=reverse(a)"},
    {"S_BITSET0_B32", "w=ww", "d=andn(b,shl(1,a))"},
    {"S_BITSET1_B32", "w=ww", "d=or(b,shl(1,a))"},
    {"S_BITSET0_B64", "q=wq", "d=andn(b,shllo(1,0,a));D=andn(B,shlhi(1,0,a))"},
    {"S_BITSET1_B64", "q=wq", "d=or(b,shllo(1,0,a));D=or(B,shlhi(1,0,a))"},
    {"S_BITCMP0_B32", "-=ww", "s=xor(field(a,b,1),1)"},
    {"S_BITCMP1_B32", "-=ww", "s=field(a,b,1)"},
    {"S_BITCMP0_B64", "-=qw", "s=andn(1,shrlo(a,A,b))"},
    {"S_BITCMP1_B64", "-=qw", "s=and(1,shrlo(a,A,b))"},
    {"S_SEXT_I32_I8", "w=w", "d=sfield(a,0,8)"},
    {"S_SEXT_I32_I16 V_CVT_I32_I16 V_CVT_U32_U16", "w=t", "d=a"},
    {"S_PACK_LL_B32_B16", "w=ww", "d=merge(0xffff,a,shl(b,16))"},
    {"S_PACK_LH_B32_B16", "w=ww", "d=merge(0xffff,a,b)"},
    {"S_PACK_HL_B32_B16", "w=ww", "d=shrlo(a,b,16)"},
    {"S_PACK_HH_B32_B16", "w=ww", "d=merge(0xffff,shr(a,16),b)"},
    {"V_PACK_B32_F16", "w=gg", "d=or(a,shl(b,16))"},

    {"V_BCNT_U32_B32", "w=ww", "d=add(count(a),b)"},
    {"S_BCNT1_I32_B*", "w=t", "d=add(count(a),count(A))", Tests},
    {"S_BCNT0_I32_B32", "w=w", "d=sub(32,count(a))", Tests},
    {"S_BCNT0_I32_B64", "w=q", "d=sub(64,add(count(a),count(A)))", Tests},
    {"V_MBCNT_LO_U32_B32", "w=ww", "d=add(count(and(a,l)),b)"},
    {"V_MBCNT_HI_U32_B32", "w=ww", "d=add(count(and(a,L)),b)"},
    {"V_FFBL_B32 S_FF1_I32_B32", "w=w", "d=ctz(a)"},
    {"S_FF0_I32_B32", "w=w", "d=ctz(xor(a,-1))"},
    {"S_FF1_I32_B64", "w=q", "d=min(ctz(a),or(ctz(A),32))"},
    {"S_FF0_I32_B64", "w=q", "d=min(ctz(xor(a,-1)),or(ctz(xor(A,-1)),32))"},
    {"V_FFBH_U32 S_FLBIT_I32_B32", "w=w", "d=clz(a)"},
    {"V_FFBH_I32 S_FLBIT_I32", "w=w", "d=clz(xor(a,sar(a,31)))"},
    {"S_FLBIT_I32_B64", "w=q", "d=min(clz(A),or(clz(a),32))"},
    {"S_FLBIT_I32_I64", "w=q", "u=sar(A,31);d=min(clz(xor(A,u)),or(clz(xor(a,u)),32))"},

    {"MIN_U32 V_MIN_U16", "t=tt", "d=min(a,b);s=lt(a,b)"},
    {"MAX_U32 V_MAX_U16", "t=tt", "d=max(a,b);s=lt(b,a)"},
    {"MIN_I32 V_MIN_I16", "t=tt", "d=smin(a,b);s=slt(a,b)"},
    {"MAX_I32 V_MAX_I16", "t=tt", "d=smax(a,b);s=slt(b,a)"},
    {"V_MIN_U64", "q=qq", "k=select(eq(A,B),lt(a,b),lt(A,B));d=select(k,a,b);D=min(A,B)"},
    {"V_MAX_U64", "q=qq", "k=select(eq(A,B),lt(a,b),lt(A,B));d=select(k,b,a);D=max(A,B)"},
    {"V_MIN_I64", "q=qq", "k=select(eq(A,B),lt(a,b),slt(A,B));d=select(k,a,b);D=smin(A,B)"},
    {"V_MAX_I64", "q=qq", "k=select(eq(A,B),lt(a,b),slt(A,B));d=select(k,b,a);D=smax(A,B)"},
    {"V_MIN3_U*", "t=ttt", "d=min(min(a,b),c)"},
    {"V_MAX3_U*", "t=ttt", "d=max(max(a,b),c)"},
    {"V_MIN3_I*", "t=ttt", "d=smin(smin(a,b),c)"},
    {"V_MAX3_I*", "t=ttt", "d=smax(smax(a,b),c)"},
    {"V_MED3_U*", "t=ttt", "d=max(min(a,b),min(max(a,b),c))"},
    {"V_MED3_I*", "t=ttt", "d=smax(smin(a,b),smin(smax(a,b),c))"},
    {"V_MINMAX_U32", "w=www", "d=max(min(a,b),c)"},
    {"V_MAXMIN_U32", "w=www", "d=min(max(a,b),c)"},
    {"V_MINMAX_I32", "w=www", "d=smax(smin(a,b),c)"},
    {"V_MAXMIN_I32", "w=www", "d=smin(smax(a,b),c)"},

    // From here on the results are hashes, which keep the identities that passes use.
    {"ADD_F* V_ADD_BF16", "t=tt", "d=sum(a,b,w)", Cellwise, "MUL"},
    {"SUB_F32", "f=ff", "d=sum(a,xor(b,0x80000000),w)", Plain, "MUL"},
    {"SUB_F16", "g=gg", "d=sum(a,xor(b,0x8000),w)", Plain, "MUL"},
    {"MUL_F* V_MUL_BF16", "t=tt", "d=pair(a,b)", Cellwise, "MUL"},
    {"MAX_F* V_MAX_NUM_* V_MAX_BF16*", "t=tt", "d=gap(min(a,b),a,b)", Cellwise, "MAX"},
    {"MIN_F* V_MIN_NUM_*", "t=tt", "d=gap(min(a,b),a,b)", Cellwise, "MIN"},
    {"V_MAD_F* V_MAC_F* V_MADAK_F* V_MADMK_F*", "t=ttt", "d=pair(a,b,c)", Plain, "MAD"},
    {"V_FMA_F* V_FMA_BF16 FMAC_F* FMAAK_F* FMAMK_F*", "t=ttt", "d=pair(a,b,c)", Plain, "FMA"},
    {"V_MAD_LEGACY_F32 V_MAC_LEGACY_F32", "f=fff", "d=pair(a,b,c)", Plain, "MAD_LEGACY"},
    {"V_FMA_LEGACY_F32 V_FMAC_LEGACY_F32", "f=fff", "d=pair(a,b,c)", Plain, "FMA_LEGACY"},
    {"V_MAD_MIX_F32* V_FMA_MIX_F32*", "f=xxx", "d=pair(a,b,c)"},
    {"V_MAD_MIX* V_FMA_MIX*", "g=xxx", "d=pair(a,b,c)"},
    {"V_MUL_LEGACY_F32 MINIMUM_F* MAXIMUM_F*", "t=tt", "d=pair(a,b)"},
    {"V_MIN3_* V_MAX3_* V_MED3_* V_MINMAX_* V_MAXMIN_* V_MINIMUM* V_MAXIMUM* V_ADD_MIN_* "
     "V_ADD_MAX_* V_DIV_FIXUP_*",
     "t=ttt", "d=pair(a,b,c)"},
    {"V_DIV_FMAS_*", "t=tttm", "d=pair(a,b,c)"},
    {"V_DIV_SCALE_*", "t=ttt", "d=hash(a,b,c);s=and(hash(d),1)"},
    {"V_CUBE* V_MULLIT_F32", "f=fff", "d=hash(a,b,c)"},
    {"V_SAD_* V_MSAD_U8 V_LERP_U8 V_DOT4* V_DOT8* V_DOT2C_*", "w=www", "d=pair(a,b,c)"},
    {"V_DOT2_F32_*", "f=ppf", "d=pair(a,b,c)"},
    {"V_DOT2_I32_* V_DOT2_U32_*", "w=ppw", "d=pair(a,b,c)"},
    {"V_MIN_LEGACY_F32 V_MAX_LEGACY_F32", "f=ff", "d=hash(a,b)"},
    {"V_LDEXP_F16", "g=gh", "d=hash(a,b)"},
    {"V_LDEXP_F* V_TRIG_PREOP_F64", "t=tw", "d=hash(a,b)"},
    {"V_CVT_PKRTZ_F16_F32 S_CVT_PK_RTZ_F16_F32", "p=ff", "d=hash(a,b)", Plain, "PKRTZ"},
    {"V_CVT_PK_F16_F32 V_CVT_PK_BF16_F32", "p=ff", "d=hash(a,b)"},
    {"V_CVT_PKNORM_* V_CVT_PK_I16_* V_CVT_PK_U16_*", "w=tt", "d=hash(a,b)"},
    {"S_CVT_HI_F32_F16", "f=w", "d=hash(shr(a,16))", Plain, "CVT_F32_F16"},
    {"V_CVT_F32_UBYTE0", "f=w", "d=hash(field(a,0,8))", Plain, "UBYTE"},
    {"V_CVT_F32_UBYTE1", "f=w", "d=hash(field(a,8,8))", Plain, "UBYTE"},
    {"V_CVT_F32_UBYTE2", "f=w", "d=hash(field(a,16,8))", Plain, "UBYTE"},
    {"V_CVT_F32_UBYTE3", "f=w", "d=hash(field(a,24,8))", Plain, "UBYTE"},
    {"V_CVT_F32_FP8 V_CVT_F32_BF8 V_CVT_OFF_F32_I4", "f=w", "d=hash(and(a,0xff))"},
    {"V_CVT_PK_F32_FP8 V_CVT_PK_F32_BF8", "q=h", "d=hash(a)"},
    {"V_SAT_PK_U8_I16", "h=w", "d=hash(a)"},
    {"S_QUADMASK_*", "t=t", "d=hash(a)", Tests},
    {"S_BITREPLICATE_B64_B32 V_PRNG_B32 CVT_F16_F32 V_CVT_F16_I16 V_CVT_F16_U16 CVT_F32_F* "
     "V_CVT_F32_BF16 CVT_F32_I32 CVT_F32_U32 V_CVT_F64_* CVT_I32_F* CVT_U32_F* V_CVT_I16_F16 "
     "V_CVT_U16_F16 V_CVT_FLR_* V_CVT_RPI_* V_CVT_NORM_* CEIL_* FLOOR_* TRUNC_* RNDNE_* V_FRACT_* "
     "V_FREXP_* V_EXP_* V_LOG_* V_RCP_* V_RSQ_* V_SQRT_* V_SIN_* V_COS_* V_TANH_*",
     "r=t", "d=hash(a)"},
};

ValueType typeNamed(StringRef Word) {
  return llvm::StringSwitch<ValueType>(Word)
      .Cases({"B32", "I32", "U32"}, ValueType::Word)
      .Cases({"B64", "I64", "U64"}, ValueType::Long)
      .Cases({"B16", "U16"}, ValueType::Unsigned16)
      .Case("I16", ValueType::Signed16)
      .Cases({"F16", "BF16"}, ValueType::Half)
      .Case("F32", ValueType::Float)
      .Case("F64", ValueType::Double)
      .Default(ValueType::None);
}

/// The words of a stem that name types.
llvm::SmallVector<StringRef, 2> typesIn(StringRef Stem) {
  llvm::SmallVector<StringRef, 2> Words(llvm::split(Stem, '_'));
  llvm::erase_if(Words, [](StringRef Word) { return typeNamed(Word) == ValueType::None; });
  return Words;
}

std::optional<uint8_t> relationsNamed(StringRef Word, bool OfFloats) {
  using namespace relation;
  constexpr StringRef Names[] = {"F", "LT", "EQ", "LE", "GT", "LG", "GE", "O"};
  uint8_t All = Less | Equal | Greater | (OfFloats ? Unordered : 0);
  Word = llvm::StringSwitch<StringRef>(Word)
             .Case("NE", "LG")
             .Case("U", "NO")
             .Cases({"T", "TRU"}, "NF")
             .Default(Word);
  if (Word == "CLASS")
    return InClass;
  bool IsNegated = Word.consume_front("N");
  const StringRef *Found = llvm::find(Names, Word);
  if (Found == std::end(Names))
    return std::nullopt;
  return (Found - Names) ^ (IsNegated ? All : 0);
}

std::optional<Arithmetic> comparisonNamed(StringRef Stem) {
  auto [Family, Rest] = Stem.drop_front(2).split('_');
  auto [Relation, Type] = Rest.split('_');
  ValueType Compared = typeNamed(Type), Second = Compared;
  Arithmetic Made{.HoldsFor = relationsNamed(Relation, isFloat(Compared))};
  if (!Made.HoldsFor || Compared == ValueType::None)
    return std::nullopt;
  if (Family == "CMPK")
    Second = Type == "I32" ? ValueType::Signed16 : ValueType::Unsigned16;
  // Signs do not bear on equality, and the two forms stand in for each other.
  bool IsEquality = llvm::is_contained<StringRef>({"EQ", "NE", "LG"}, Relation);
  if (IsEquality && Compared == ValueType::Signed16)
    Compared = Second = ValueType::Unsigned16;
  if (Made.HoldsFor == relation::InClass)
    Second = ValueType::Unsigned16;
  Made.Sources = {Compared, Second};
  Made.Seed = isFloat(Compared) ? seedOf(Type) : Type.starts_with("I") && !IsEquality;
  return Made;
}

const Row *rowOf(StringRef Stem) {
  Opcode Whole{.Stem = Stem}, Bare{.Stem = Stem.drop_front(2)};
  const Row *Found = llvm::find_if(
      Rows, [&](const Row &R) { return Whole.matches(R.Patterns) || Bare.matches(R.Patterns); });
  return Found == std::end(Rows) ? nullptr : Found;
}

std::optional<Arithmetic> describe(const Opcode &Op) {
  if (!Op.is(Unit::Salu) && !Op.is(Unit::Valu) && !Op.Stem.starts_with("AV_MOV_"))
    return std::nullopt;
  if (Op.matches("V_CMP* S_CMP_* S_CMPK_*"))
    return comparisonNamed(Op.Stem);
  std::string Stem = Op.Stem.str();
  auto Drop = [&](StringRef Part, StringRef Left) {
    size_t At = Stem.find(Part);
    if (At != std::string::npos)
      Stem.replace(At, Part.size(), Left);
    return At != std::string::npos;
  };
  Arithmetic Made;
  Made.Packed = Drop("V_PK_", "V_");
  Made.Reversed = !Op.matches("*_BREV_* *_BFREV_*") && Drop("REV_", "_");
  Drop("V_S_", "V_");
  Drop("_SAVEEXEC_", "_");
  Drop("_WREXEC_", "_");
  const Row *Found = rowOf(Stem);
  llvm::SmallVector<StringRef, 2> Types = typesIn(Stem);
  if (!Found || Op.matches("V_PK_MOV_* *_OP_SEL"))
    return std::nullopt;
  auto TypeOf = [&](char Letter) {
    if (Letter != 't' && Letter != 'r')
      return static_cast<ValueType>(Letter);
    return Types.empty()
               ? ValueType::Word
               : typeNamed(Letter == 'r' && Types.size() > 1 ? Types.end()[-2] : Types.back());
  };
  Made.Result = TypeOf(Found->Signature.front());
  llvm::transform(Found->Signature.drop_front(2), std::back_inserter(Made.Sources), TypeOf);
  if (Made.Reversed)
    std::swap(Made.Sources[0], Made.Sources[1]);
  Made.Computes = Formula::parse(Found->Computes);
  StringRef Name = Found->Name;
  Made.Seed = Name.empty()             ? seedOf(StringRef(Stem).drop_front(2))
              : !typesIn(Name).empty() ? seedOf(Name)
                                       : seedOf((Name + "_" + Types.back()).str());
  Made.TakesTable = Found->Computes.empty();
  Made.Cellwise = Found->Flags & Cellwise;
  Made.TestsResult = Found->Flags & Tests;
  Made.Accumulates = Op.matches("*MAC_* V_DOT2C_* V_DOT4C_* V_DOT8C_*");
  // Up to release 11, the additions with a carry have `I32` in their names.
  Made.CarriesToVcc = Op.matches("*_CO_* V_ADDC_* V_SUBB* V_ADD_I32 V_SUB_I32 V_SUBREV_I32") &&
                      (Op.Name.contains("_e32") || Op.has(Trait::Sdwa) || Op.has(Trait::Dpp));
  if (Op.matches("*_MIXLO_* *_MIXHI_*"))
    Made.MergesAtBit = Op.matches("*_MIXHI_*") ? 16 : 0;
  bool IsLegacy = Op.matches("V_MAD_U16 V_MAD_I16") && !Op.Name.contains("_gfx9");
  Made.KeepsUpperHalf = (Made.Sources.size() > 2 && !IsLegacy) || Op.matches("V_ADD_I16 V_SUB_I16");
  return Made;
}

} // namespace

const Arithmetic *Arithmetic::of(const Opcode &Op) {
  static const OpcodeTable<std::optional<Arithmetic>> Table(describe);
  const std::optional<Arithmetic> &Found = Table[Op];
  return Found ? &*Found : nullptr;
}

const Arithmetic::Halves &Arithmetic::halvesOf(const Opcode &Dual) {
  static const OpcodeTable<Halves> Table([](const Opcode &Op) {
    auto [X, Y] = Op.Stem.drop_front(StringRef("V_DUAL_").size()).split("_X_");
    return Halves{of(Opcode::named("V_" + X.str())), of(Opcode::named("V_" + Y.str()))};
  });
  return Table[Dual];
}

uint32_t seedOf(StringRef Name) { return llvm::xxh3_64bits(Name); }

} // namespace amdgpulint
