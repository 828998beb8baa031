# How the launcher compiles llama.cpp for this computer. CMake reads this at the start of llama-cpp-python's project.

# GCC 12 optimises away most of AMX's tile settings, and the model then crashes. webhand runs a build that has AMX
# without repacking the weights, which is slower than a build that lacks it.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mno-amx-tile COMPILER_KNOWS_AMX)
if(COMPILER_KNOWS_AMX)
    add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-mno-amx-tile;-mno-amx-int8;-mno-amx-bf16>")
endif()
