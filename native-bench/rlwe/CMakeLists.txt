# The Ring-LWE subroutines, as a program of their own: native-bench-rlwe [results.json]
add_executable(native-bench-rlwe main.c ../measure.c ../report.c)
set_target_properties(native-bench-rlwe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(native-bench-rlwe PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(native-bench-rlwe PRIVATE ${WARNINGS})
target_compile_definitions(native-bench-rlwe PRIVATE
  COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

function(add_rlwe_contender name)
  file(GLOB sources CONFIGURE_DEPENDS ${CORE}/keccak/*.c ${CORE}/research/ring/*.c)
  add_library(${name} SHARED subroutines/subroutines.c ${CORE}/research/rlwe-group/sets.c ${sources})
  target_include_directories(${name} PRIVATE ${CORE})
  target_compile_definitions(${name} PRIVATE CONTENDER=${name})
  target_compile_options(${name} PRIVATE ${WARNINGS} ${ARGN})
  target_link_libraries(native-bench-rlwe PRIVATE ${name})
endfunction()

add_rlwe_contender(rlwe_portable -DCONCLAVE_PORTABLE)
if(X86_64)
  add_rlwe_contender(rlwe_avx2 ${AVX2_FLAGS})
endif()
