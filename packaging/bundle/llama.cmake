# How llama.cpp is compiled for the bundle. CMake reads this at the start of llama-cpp-python's project.

# For every x86-64 processor with AVX2, not for the one that compiles. AVX-512, VNNI and AMX are off unless asked for.
set(GGML_NATIVE OFF CACHE BOOL "" FORCE)
set(GGML_BMI2 OFF CACHE BOOL "" FORCE)
if(NOT APPLE) # where llama-cpp-python turns these off, for Rosetta
    foreach(extension SSE42 AVX AVX2 FMA F16C)
        set(GGML_${extension} ON CACHE BOOL "" FORCE)
    endforeach()
endif()

# Only llama.cpp's own programs use this library. A plain variable outranks the cached one that the project forces on.
set(LLAMA_BUILD_COMMON OFF)
set(MTMD_VIDEO OFF CACHE BOOL "" FORCE)

# The wheel would otherwise hold the licence of the Python binding alone.
set(source ${CMAKE_CURRENT_SOURCE_DIR}/vendor/llama.cpp)
set(licences ${SKBUILD_PLATLIB_DIR}/llama_cpp/licenses)
install(FILES ${source}/LICENSE DESTINATION ${licences})
install(DIRECTORY ${source}/licenses/ ${source}/vendor/hash DESTINATION ${licences} FILES_MATCHING PATTERN "LICENSE*")
