# The Gaussian samplers and BLISS, as a program of their own:
#   native-bench-lattice-samplers [results.json]
set(PROGRAM native-bench-lattice-samplers)
set(SAMPLERS ${PROJECT_SOURCE_DIR}/../bench/lattice/samplers)

add_executable(${PROGRAM} main.c ../measure.c ../report.c)
set_target_properties(${PROGRAM} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(${PROGRAM} PRIVATE ${PROJECT_SOURCE_DIR} ${CORE} ${SAMPLERS})
target_compile_options(${PROGRAM} PRIVATE ${WARNINGS})
target_compile_definitions(${PROGRAM} PRIVATE
  COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

function(add_samplers_contender name)
  file(GLOB sources CONFIGURE_DEPENDS
    ${CORE}/keccak/*.c ${CORE}/research/ring/*.c ${CORE}/research/pow2/pack.c ${CORE}/research/sort/*.c ${CORE}/research/bliss/*.c
    ${SAMPLERS}/*.c)
  list(FILTER sources EXCLUDE REGEX "/exports\\.c$")
  add_library(${name} SHARED conclave.c ${sources})
  target_include_directories(${name} PRIVATE ${CORE} ${SAMPLERS})
  target_compile_definitions(${name} PRIVATE CONTENDER=${name})
  target_compile_options(${name} PRIVATE ${WARNINGS} ${ARGN})
  target_link_libraries(${name} PRIVATE m)
  target_link_libraries(${PROGRAM} PRIVATE ${name})
endfunction()

add_samplers_contender(samplers_portable -DCONCLAVE_PORTABLE)
if(X86_64)
  add_samplers_contender(samplers_avx2 ${AVX2_FLAGS})
endif()
