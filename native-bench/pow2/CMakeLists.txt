# Saber and NTRU, as a program of their own: native-bench-pow2 [results.json]
add_executable(native-bench-pow2 main.c exchanges.c ../measure.c ../report.c
  ${CORE}/keccak/keccak.c ${CORE}/keccak/sha3.c)
set_target_properties(native-bench-pow2 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(native-bench-pow2 PRIVATE ${PROJECT_SOURCE_DIR} ${CORE})
target_compile_options(native-bench-pow2 PRIVATE ${WARNINGS})
target_compile_definitions(native-bench-pow2 PRIVATE
  COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

function(add_pow2_contender name)
  add_library(${name} SHARED ${ARGN})
  target_include_directories(${name} PRIVATE ${CORE})
  target_compile_definitions(${name} PRIVATE CONTENDER=${name})
  if(NOT APPLE)
    target_link_options(${name} PRIVATE LINKER:-Bsymbolic LINKER:-z,noexecstack)
  endif()
  target_link_libraries(native-bench-pow2 PRIVATE ${name})
endfunction()

function(add_pow2_conclave name)
  file(GLOB sources CONFIGURE_DEPENDS
    ${CORE}/keccak/*.c ${CORE}/research/pow2/*.c ${CORE}/research/sort/*.c ${CORE}/research/saber/*.c ${CORE}/research/ntru/*.c)
  add_pow2_contender(${name} conclave.c ${sources})
  target_compile_options(${name} PRIVATE ${WARNINGS} ${ARGN})
endfunction()

function(add_pow2_pqclean name folder)
  set(sources pqclean.c ${OLDER_PQCLEAN}/common/fips202.c)
  foreach(set lightsaber saber firesaber ntruhps2048509 ntruhps2048677 ntruhps4096821 ntruhrss701)
    file(GLOB own ${OLDER_PQCLEAN}/crypto_kem/${set}/${folder}/*.[cs])
    list(APPEND sources ${own})
  endforeach()
  add_pow2_contender(${name} ${sources})
  target_include_directories(${name} PRIVATE ${OLDER_PQCLEAN}/common)
  target_compile_options(${name} PRIVATE ${ARGN})
endfunction()

add_pow2_conclave(pow2_conclave_portable -DCONCLAVE_PORTABLE)
add_pow2_pqclean(pow2_pqclean_portable clean)
if(X86_64)
  add_pow2_conclave(pow2_conclave_avx2 ${AVX2_FLAGS})
  add_pow2_pqclean(pow2_pqclean_avx2 avx2 ${AVX2_FLAGS})
endif()
