/// \file
/// Checks the tables of meanings against LLVM's constant folder: llc compiles an operation for both
/// units, and running the code has to give what folding the IR gives.
#include "checkers/analysis/values/Interpreter.h"
#include "checkers/analysis/values/Lowering.h"
#include "checkers/core/Checker.h"
#include "driver/check/Lint.h"
#include "driver/input/ir/IrModule.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <gtest/gtest.h>
#include <random>

using namespace amdgpulint;
using namespace amdgpulint::values;
using llvm::formatv;
using llvm::StringRef;

namespace {

/// Each makes %r from %a, %b and %c of the type `{0}`. %n is below its width, and `{1}` is the type
/// of twice that width.
constexpr const char *Operations[] = {
    "%r = add {0} %a, %b",
    "%r = sub {0} %a, %b",
    "%r = sub {0} 77, %a",
    "%r = mul {0} %a, %b",
    "%r = and {0} %a, %b",
    "%r = or {0} %a, 1024",
    "%r = and {0} %a, -1025",
    "%r = shl {0} %a, %n",
    "%r = lshr {0} %a, %n",
    "%r = ashr {0} %a, %n",
    "%t = xor {0} %a, %b\n%r = xor {0} %t, -1",
    "%t = xor {0} %b, -1\n%r = or {0} %a, %t",
    "%t = xor {0} %b, -1\n%r = and {0} %a, %t",
    "%t = and {0} %a, %b\n%r = xor {0} %t, -1",
    "%t = or {0} %a, %b\n%r = xor {0} %t, -1",
    "%t = add {0} %a, %b\n%r = add {0} %t, %c",
    "%t = xor {0} %a, %b\n%r = add {0} %t, %c",
    "%t = xor {0} %a, %b\n%r = xor {0} %t, %c",
    "%t = or {0} %a, %b\n%r = or {0} %t, %c",
    "%t = and {0} %a, %b\n%r = or {0} %t, %c",
    "%t = mul {0} %a, %b\n%r = add {0} %t, %c",
    "%t = shl {0} %a, 3\n%r = add {0} %t, %b",
    "%t = shl {0} %a, %n\n%r = or {0} %t, %c",
    "%t = add {0} %a, %c\n%r = shl {0} %t, %n",
    "%t = xor {0} %b, %c\n%u = and {0} %t, %a\n%r = xor {0} %u, %c",
    "%t = lshr {0} %a, 5\n%r = and {0} %t, 63",
    "%t = lshr {0} %a, 8\n%u = and {0} %t, 255\n%r = add {0} %u, %b",
    "%t = shl {0} %a, 3\n%r = ashr {0} %t, 9",
    "%t = shl {0} 1, %n\n%u = add {0} %t, -1\n%r = and {0} %u, %a",
    "%t = trunc {0} %a to i8\n%u = sext i8 %t to {0}\n%r = sub {0} %b, %u",
    "%t = lshr {0} %a, 9\n%u = lshr {0} %b, 9\n%v = mul {0} %t, %u\n%r = add {0} %v, %c",
    "%t = ashr {0} %a, 9\n%u = ashr {0} %b, 9\n%r = mul {0} %t, %u",
    ("%t = zext {0} %a to {1}\n%u = zext {0} %b to {1}\n%v = mul {1} %t, %u\n"
     "%w = lshr {1} %v, 15\n%r = trunc {1} %w to {0}"),
    ("%t = sext {0} %a to {1}\n%u = sext {0} %b to {1}\n%v = mul {1} %t, %u\n"
     "%w = lshr {1} %v, 15\n%r = trunc {1} %w to {0}"),
    "%r = call {0} @llvm.umin({0} %a, {0} %b)",
    "%r = call {0} @llvm.smax({0} %a, {0} %b)",
    "%t = call {0} @llvm.smin({0} %a, {0} %b)\n%r = call {0} @llvm.smin({0} %t, {0} %c)",
    "%t = call {0} @llvm.umax({0} %a, {0} %b)\n%r = call {0} @llvm.umax({0} %t, {0} %c)",
    "%t = call {0} @llvm.umax({0} %a, {0} %b)\n%r = call {0} @llvm.umin({0} %t, {0} %c)",
    "%t = call {0} @llvm.smax({0} %a, {0} -900)\n%r = call {0} @llvm.smin({0} %t, {0} 7000)",
    "%r = call {0} @llvm.abs({0} %a, i1 false)",
    "%r = call {0} @llvm.ctpop({0} %a)",
    "%r = call {0} @llvm.bitreverse({0} %a)",
    "%r = call {0} @llvm.bswap({0} %a)",
    "%r = call {0} @llvm.fshr({0} %a, {0} %c, {0} %b)",
    "%u = or {0} %a, 1\n%r = call {0} @llvm.ctlz({0} %u, i1 true)",
    "%u = or {0} %a, -32768\n%r = call {0} @llvm.cttz({0} %u, i1 true)",
    "%t = icmp ult {0} %a, %b\n%r = select i1 %t, {0} %c, {0} 9",
    "%t = icmp sge {0} %a, %b\n%r = select i1 %t, {0} %c, {0} %a",
    "%t = icmp eq {0} %a, %b\n%u = zext i1 %t to {0}\n%r = add {0} %c, %u",
    "%t = icmp sgt {0} %a, 1000\n%u = sext i1 %t to {0}\n%r = add {0} %c, %u",
    "%t = and {0} %a, 16\n%u = icmp ne {0} %t, 0\n%r = select i1 %u, {0} %b, {0} %c",
};

/// Operations on pairs of halves, which %a, %b and %c of 32 bits are taken as.
constexpr const char *PackedOperations[] = {
    "add <2 x i16> %p, %q",
    "sub <2 x i16> %p, %q",
    "mul <2 x i16> %p, %q",
    "ashr <2 x i16> %p, <i16 3, i16 9>",
    "add <2 x i16> %p, <i16 -5, i16 -5>",
    "shufflevector <2 x i16> %p, <2 x i16> %q, <2 x i32> <i32 1, i32 2>",
    "shufflevector <2 x i16> %p, <2 x i16> %q, <2 x i32> <i32 0, i32 3>",
    "shufflevector <2 x i16> %p, <2 x i16> %q, <2 x i32> <i32 1, i32 3>"};

std::string functionsFor(unsigned Bits, const std::string &Body, unsigned &Count) {
  std::string Type = "i" + std::to_string(Bits), Code;
  for (StringRef Name : {"a", "b", "c"})
    Code += formatv("%{0} = {1} i64 %{0}64 to {2}\n", Name, Bits < 64 ? "trunc" : "bitcast", Type);
  Code += formatv("%n = and {0} %b, {1}\n", Type, Bits - 1);
  Code += formatv(false, Body.c_str(), Type, "i" + std::to_string(2 * Bits));
  Code +=
      formatv("\n%out = {0} {1} %r to i64\nret i64 %out\n", Bits < 64 ? "zext" : "bitcast", Type);
  return formatv("define i64 @vector{0}(i64 %a64, i64 %b64, i64 %c64) {{\n{1}}\n"
                 "define amdgpu_ps i64 @scalar{0}(i64 inreg %a64, i64 inreg %b64, i64 inreg %c64) "
                 "{{\n{1}}\n",
                 Count++, Code);
}

std::string moduleText() {
  std::string Text;
  unsigned Count = 0;
  for (unsigned Bits : {16, 32, 64})
    for (const char *Body : Operations)
      Text += functionsFor(Bits, Body, Count);
  for (const char *Operation : PackedOperations)
    Text +=
        functionsFor(32,
                     formatv("%p = bitcast i32 %a to <2 x i16>\n%q = bitcast i32 %b to <2 x i16>\n"
                             "%s = {0}\n%r = bitcast <2 x i16> %s to i32",
                             Operation)
                         .str(),
                     Count);
  return Text;
}

uint64_t fold(llvm::Function &F, llvm::ArrayRef<uint64_t> Arguments) {
  llvm::DenseMap<llvm::Value *, llvm::Constant *> Known;
  for (auto [Argument, Value] : llvm::zip_equal(F.args(), Arguments))
    Known[&Argument] = llvm::ConstantInt::get(Argument.getType(), Value);
  for (llvm::Instruction &I : F.front()) {
    llvm::SmallVector<llvm::Constant *> Operands;
    for (llvm::Value *V : I.operands())
      Operands.push_back(llvm::isa<llvm::Constant>(V) ? llvm::cast<llvm::Constant>(V) : Known[V]);
    if (llvm::isa<llvm::ReturnInst>(I))
      return llvm::cast<llvm::ConstantInt>(Operands.front())->getZExtValue();
    Known[&I] = llvm::ConstantFoldInstOperands(&I, Operands, F.getDataLayout());
  }
  return 0;
}

struct Runner final : Checker {
  llvm::SmallVector<Look, 2> looks() const override { return {{Stage::Final}}; }
  bool appliesTo(const Function &F) const override { return F.WrittenAs == Form::Mir; }

  void check(Context &Now, Reporter & /*R*/) const override {
    const Function &F = Now.function();
    Function Other;
    Other.Chip = F.Chip;
    Other.CalledAs = F.CalledAs;
    StackLayout Stack(Other, F);
    Wave Shape(F.Chip.WaveSize);
    // The later code gets the true answer to each comparison that the earlier has not settled.
    Program Code = lower(F, {Other, F, Stack}, {});
    ASSERT_EQ(Code.Obstacle, "") << F.Name;
    Agreement Agreed(Shape, Stack);
    Record Nothing;
    Agreed.Earlier = &Nothing;
    Interpreter Runs(Code, Shape, Stack, Agreed, /*IsEarlier=*/false);
    for (uint32_t Seed : llvm::seq(4U)) {
      Scenario Run{Seed, Seed % 2 ? Scenario::Inputs::Mixed : Scenario::Inputs::Wide};
      Trace Steps;
      Agreed.Answers.reset(Run);
      compareWithFolding(F, Steps, Runs.run(Run, 10000, &Steps));
    }
  }

  void compareWithFolding(const Function &F, const Trace &Steps, const Record &Seen) const {
    Cell First = F.CalledAs == Convention::Callable ? cell::Vgpr : cell::Sgpr;
    for (unsigned Lane : llvm::seq(LaneCount)) {
      std::array<uint64_t, 3> Arguments{};
      for (Slot At : Steps.Code->Inputs)
        if (unsigned Index = Steps.Code->Cells[At] - First; Index < 6)
          Arguments[Index / 2] |= uint64_t{Steps.Entries[At].Value[Lane]} << 32 * (Index % 2);
      uint64_t Result = 0;
      for (const Observation &O : Seen.Observations)
        if (O.Lane == Lane && O.Key)
          Result |= uint64_t{O.Value} << 32 * (O.Key > 1);
      llvm::Function &Ir = *Module->getFunction(F.Name);
      std::string Text;
      llvm::raw_string_ostream(Text) << Ir;
      ASSERT_EQ(Result, fold(Ir, Arguments)) << Text;
      ++Compared;
    }
  }

  llvm::Module *Module = nullptr;
  mutable size_t Compared = 0;
};

class Semantics : public testing::TestWithParam<const char *> {};

TEST_P(Semantics, AgreeWithTheConstantFolder) {
  Source Input = llvm::cantFail(Source::fromText("operations.ll", moduleText()));
  llvm::LLVMContext Context;
  std::unique_ptr<llvm::Module> Module = llvm::cantFail(parseModule(Input, Context));
  Runner Rule;
  Rule.Module = Module.get();
  Job Task{.Path = Input.path(), .Rules = {&Rule}, .Cpu = GetParam()};
  for (const Unchecked &Missed : lint(Task, Input).NotChecked)
    ADD_FAILURE() << Missed.Reason;
  EXPECT_EQ(Rule.Compared, 4 * LaneCount * llvm::range_size(Module->getFunctionDefs()));
}

INSTANTIATE_TEST_SUITE_P(Chips, Semantics,
                         testing::Values("gfx700", "gfx803", "gfx950", "gfx1100", "gfx1250"));

TEST(Micros, LeaveDefinedWhatNoUndefinedBitBearsOn) {
  std::mt19937 Dice(1);
  auto Sparse = [&] { return Dice() % 2 ? 0 : static_cast<uint32_t>(Dice() % 16 << Dice() % 32); };
  auto Any = [&] { return static_cast<uint32_t>(Dice() >> Dice() % 32); };
  for (unsigned Code : llvm::seq(MicroCount))
    for (int Round = 0; Round < 2000; ++Round) {
      auto Op = static_cast<Micro>(Code);
      uint32_t A = Any(), B = Any(), C = Any(), UA = Sparse(), UB = Sparse(), UC = Sparse();
      uint32_t Other = evaluate(Op, A ^ (UA & Dice()), B ^ (UB & Dice()), C ^ (UC & Dice()));
      ASSERT_EQ((evaluate(Op, A, B, C) ^ Other) & ~undefinedIn(Op, A, B, C, UA, UB, UC), 0U)
          << "micro-operation " << Code;
    }
}

} // namespace
