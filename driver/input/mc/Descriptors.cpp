#include "driver/input/mc/Descriptors.h"

#include "llvm/ADT/bit.h"

using llvm::StringRef;
using namespace llvm::amdhsa;

namespace amdgpulint {
namespace {

struct Bit {
  StringRef Directive;
  uint32_t Mask;
  unsigned Sgprs = 1;
};

/// In the order of their SGPRs.
constexpr Bit UserValues[] = {
    {"user_sgpr_private_segment_buffer", KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER,
     4},
    {"user_sgpr_dispatch_ptr", KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_PTR, 2},
    {"user_sgpr_queue_ptr", KERNEL_CODE_PROPERTY_ENABLE_SGPR_QUEUE_PTR, 2},
    {"user_sgpr_kernarg_segment_ptr", KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR, 2},
    {"user_sgpr_dispatch_id", KERNEL_CODE_PROPERTY_ENABLE_SGPR_DISPATCH_ID, 2},
    {"user_sgpr_flat_scratch_init", KERNEL_CODE_PROPERTY_ENABLE_SGPR_FLAT_SCRATCH_INIT, 2},
    {"user_sgpr_private_segment_size", KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_SIZE},
};

constexpr Bit SystemValues[] = {
    {"system_sgpr_workgroup_id_x", COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_X},
    {"system_sgpr_workgroup_id_y", COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Y},
    {"system_sgpr_workgroup_id_z", COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_ID_Z},
    {"system_sgpr_workgroup_info", COMPUTE_PGM_RSRC2_ENABLE_SGPR_WORKGROUP_INFO},
};

constexpr unsigned AgprOffsetUnit = 4;

uint32_t field(uint32_t Word, uint32_t Mask) { return (Word & Mask) >> llvm::countr_zero(Mask); }

uint32_t placed(uint64_t Value, uint32_t Mask) { return Value << llvm::countr_zero(Mask) & Mask; }

uint32_t userCountMask(const LaunchFacts &Launch) {
  return Launch.MostUserSgprs > 16 ? COMPUTE_PGM_RSRC2_GFX125_USER_SGPR_COUNT
                                   : COMPUTE_PGM_RSRC2_GFX6_GFX120_USER_SGPR_COUNT;
}

} // namespace

KernelDescriptor descriptorOf(const kernel_descriptor_t &Bytes, const Target &Chip) {
  LaunchFacts Launch(Chip);
  uint32_t First = Bytes.compute_pgm_rsrc1, Second = Bytes.compute_pgm_rsrc2,
           Properties = Bytes.kernel_code_properties;
  KernelDescriptor Read;
  Read.Vgprs =
      (field(First, COMPUTE_PGM_RSRC1_GRANULATED_WORKITEM_VGPR_COUNT) + 1) * Launch.VgprUnit;
  Read.Sgprs =
      (field(First, COMPUTE_PGM_RSRC1_GRANULATED_WAVEFRONT_SGPR_COUNT) + 1) * LaunchFacts::SgprUnit;
  if (Launch.HasUnifiedFile)
    Read.AgprOffset = (field(Bytes.compute_pgm_rsrc3, COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET) + 1) *
                      AgprOffsetUnit;
  Read.StackBytes = Bytes.private_segment_fixed_size;
  Read.LdsBytes = Bytes.group_segment_fixed_size;
  Read.ArgumentBytes = Bytes.kernarg_size;
  Read.EnablesScratch = Second & COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT;
  Read.HasDynamicStack = Properties & KERNEL_CODE_PROPERTY_USES_DYNAMIC_STACK;
  Read.HasScratchBuffer = Properties & KERNEL_CODE_PROPERTY_ENABLE_SGPR_PRIVATE_SEGMENT_BUFFER;

  Read.UserSgprs = field(Second, userCountMask(Launch));
  for (const Bit &Value : UserValues) {
    if (!(Properties & Value.Mask))
      continue;
    if (Value.Mask == KERNEL_CODE_PROPERTY_ENABLE_SGPR_KERNARG_SEGMENT_PTR)
      Read.ArgumentPointer = cell::Sgpr + Read.FilledUserSgprs;
    Read.Pointers[Read.FilledUserSgprs] = Value.Directive.ends_with("_ptr");
    Read.FilledUserSgprs += Value.Sgprs;
  }
  if (unsigned Length = field(Bytes.kernarg_preload, KERNARG_PRELOAD_SPEC_LENGTH)) {
    Read.Pointers |= cellsBetween(Read.FilledUserSgprs, Read.FilledUserSgprs + Length);
    Read.FilledUserSgprs += Length;
    Read.PreloadEnd =
        sizeof(uint32_t) * (field(Bytes.kernarg_preload, KERNARG_PRELOAD_SPEC_OFFSET) + Length);
  }
  for (const Bit &Value : SystemValues)
    if (!Launch.HasIdsInTtmps || !Value.Directive.contains("_id_"))
      Read.SystemSgprs += field(Second, Value.Mask);
  // The wave's offset into scratch.
  Read.SystemSgprs += Read.EnablesScratch && (Read.HasScratchBuffer || !Launch.SetsFlatScratch);
  if (!Launch.PacksWorkItemIds)
    Read.WorkItemIdVgprs += std::min(field(Second, COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID), 2U);
  return Read;
}

std::optional<KernelDescriptor> descriptorOf(const llvm::StringMap<std::optional<uint64_t>> &Values,
                                             const Target &Chip) {
  if (!Values.contains("next_free_vgpr") || !Values.contains("next_free_sgpr"))
    return std::nullopt;
  StringRef Unresolved;
  auto Get = [&](StringRef Directive, uint64_t Default = 0) -> uint32_t {
    auto Found = Values.find(Directive);
    if (Found == Values.end())
      return Default;
    Unresolved = Found->second ? Unresolved : Directive;
    return Found->second.value_or(Default);
  };
  kernel_descriptor_t Bytes{.group_segment_fixed_size = Get("group_segment_fixed_size"),
                            .private_segment_fixed_size = Get("private_segment_fixed_size"),
                            .kernarg_size = Get("kernarg_size")};
  for (const Bit &Value : UserValues)
    Bytes.kernel_code_properties |= placed(Get(Value.Directive), Value.Mask);
  for (const Bit &Value : SystemValues)
    Bytes.compute_pgm_rsrc2 |= placed(Get(Value.Directive, &Value == SystemValues), Value.Mask);
  Bytes.compute_pgm_rsrc2 |=
      placed(Get("system_vgpr_workitem_id"), COMPUTE_PGM_RSRC2_ENABLE_VGPR_WORKITEM_ID) |
      placed(Get("enable_private_segment") | Get("system_sgpr_private_segment_wavefront_offset"),
             COMPUTE_PGM_RSRC2_ENABLE_PRIVATE_SEGMENT);
  Bytes.kernarg_preload =
      placed(Get("user_sgpr_kernarg_preload_length"), KERNARG_PRELOAD_SPEC_LENGTH) |
      placed(Get("user_sgpr_kernarg_preload_offset"), KERNARG_PRELOAD_SPEC_OFFSET);

  LaunchFacts Launch(Chip);
  KernelDescriptor Read = descriptorOf(Bytes, Chip);
  Read.HasDynamicStack = Get("uses_dynamic_stack");
  Read.UserSgprs = std::min(Get("user_sgpr_count", Read.FilledUserSgprs), cell::Vcc);
  Read.Vgprs = std::max(Get("next_free_vgpr"), 1U);
  Read.Sgprs =
      Get("next_free_sgpr") + Launch.specialSgprs(Get("reserve_vcc", 1),
                                                  Get("reserve_xnack_mask", Chip.mayReplay()),
                                                  Get("reserve_flat_scratch", 1));
  // The assembler demands it, so only a fragment leaves it out.
  Read.AgprOffset.reset();
  if (Values.contains("accum_offset"))
    Read.AgprOffset = Get("accum_offset");
  if (!Unresolved.empty())
    Read.Unresolved = ".amdhsa_" + Unresolved.str();
  return Read;
}

} // namespace amdgpulint
