define i32 @by_wave(<16 x i32> %all, i32 %i, i32 %j) {
  %first = call i32 @llvm.amdgcn.readfirstlane(i32 %i)
  %second = call i32 @llvm.amdgcn.readfirstlane(i32 %j)
  %changed = insertelement <16 x i32> %all, i32 1234, i32 %first
  %one = extractelement <16 x i32> %changed, i32 %second
  ret i32 %one
}

define i32 @by_lane(<16 x i32> %all, i32 %i, i32 %j) {
  %changed = insertelement <16 x i32> %all, i32 1234, i32 %i
  %one = extractelement <16 x i32> %changed, i32 %j
  ret i32 %one
}

declare i32 @llvm.amdgcn.readfirstlane(i32)
