# Fails for an include that goes up the layers, or that brings LLVM's heavy headers into the checkers.
# Usage: cmake -DROOT=<source tree> -P layers.cmake
cmake_minimum_required(VERSION 3.25)
set(layers
    checkers/model checkers/core checkers/analysis checkers/repair checkers/rules
    driver/support driver/input driver/compile driver/check driver/run driver/report driver/gate
    driver/fix driver/reduce driver/cli driver/main.cpp)

function(layer_of path result)
  string(REGEX MATCH "^[^/]+/[^/]+" folder "${path}")
  list(FIND layers "${folder}" index)
  if(index EQUAL -1)
    message(SEND_ERROR "${path} is in no layer")
  endif()
  set(${result} ${index} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources RELATIVE ${ROOT} ${ROOT}/checkers/*.h ${ROOT}/checkers/*.cpp
     ${ROOT}/driver/*.h ${ROOT}/driver/*.cpp)
if(NOT sources)
  message(FATAL_ERROR "${ROOT} holds no source")
endif()
foreach(source IN LISTS sources)
  layer_of(${source} own)
  file(STRINGS ${ROOT}/${source} includes REGEX "^#include [\"<](checkers|driver|llvm)/")
  list(TRANSFORM includes REPLACE "^#include [\"<]([^\">]+).*" "\\1")
  foreach(included IN LISTS includes)
    if(NOT included MATCHES "^llvm/")
      layer_of(${included} other)
      if(other GREATER own)
        message(SEND_ERROR "${source} includes ${included}, of a higher layer")
      endif()
    elseif(source MATCHES "^checkers/" AND included MATCHES "^llvm/(IR|CodeGen|MC|Target)/")
      message(SEND_ERROR "${source} includes ${included}, which is for the driver alone")
    endif()
  endforeach()
endforeach()
