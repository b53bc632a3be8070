# The lattice KEMs and their steps, as a program of their own: native-bench-lattice [results.json]
add_executable(native-bench-lattice main.c ../measure.c ../report.c)
set_target_properties(native-bench-lattice PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(native-bench-lattice PRIVATE ${PROJECT_SOURCE_DIR} ${CORE})
target_compile_options(native-bench-lattice PRIVATE ${WARNINGS})
target_compile_definitions(native-bench-lattice PRIVATE
  COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

function(add_lattice_contender name)
  file(GLOB sources CONFIGURE_DEPENDS ${CORE}/keccak/*.c ${CORE}/research/ring/*.c ${CORE}/research/lattice-kem/*.c
    ${CORE}/research/zzdsd/*.c ${CORE}/mlkem/*.c ${CORE}/x25519/*.c ${CORE}/xwing/*.c)
  list(FILTER sources EXCLUDE REGEX "/exports\\.c$")
  add_library(${name} SHARED conclave.c steps/steps.c ${sources})
  target_include_directories(${name} PRIVATE ${CORE})
  target_compile_definitions(${name} PRIVATE CONTENDER=${name})
  target_compile_options(${name} PRIVATE ${WARNINGS} ${ARGN})
  target_link_libraries(native-bench-lattice PRIVATE ${name})
endfunction()

add_lattice_contender(lattice_portable -DCONCLAVE_PORTABLE)
if(X86_64)
  add_lattice_contender(lattice_avx2 ${AVX2_FLAGS})
endif()
