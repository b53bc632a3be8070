# The authenticated exchanges, as a program of their own:
# native-bench-lattice-exchanges [results.json]
set(PROGRAM native-bench-lattice-exchanges)
add_executable(${PROGRAM} main.c ../report.c)
set_target_properties(${PROGRAM} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(${PROGRAM} PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(${PROGRAM} PRIVATE ${WARNINGS})
target_compile_definitions(${PROGRAM} PRIVATE
  COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")

# The portable ML-DSA-65 that the WASM core has.
set(ML_DSA ${CORE}/../node_modules/pqclean/deps/PQClean/crypto_sign/ml-dsa-65/clean)

function(add_exchange_contender name)
  set(patterns ${ML_DSA}/*.c)
  foreach(folder keccak mlkem x25519 xwing mldsa research/pqclean research/ring research/pow2
      research/sort research/lattice-kem research/zzdsd research/bliss)
    list(APPEND patterns ${CORE}/${folder}/*.c)
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "/exports\\.c$")
  # BLISS's exports.c gives it the shape of sign/signature.h.
  add_library(${name} SHARED conclave.c parts.c protocols.c ${CORE}/research/bliss/exports.c ${sources})
  target_include_directories(${name} PRIVATE ${CORE} ${CORE}/research/pqclean ${ML_DSA})
  target_compile_definitions(${name} PRIVATE CONTENDER=${name})
  target_compile_options(${name} PRIVATE ${WARNINGS} ${ARGN})
  target_link_libraries(${PROGRAM} PRIVATE ${name})
endfunction()

add_exchange_contender(exchanges_portable -DCONCLAVE_PORTABLE)
if(X86_64)
  add_exchange_contender(exchanges_avx2 ${AVX2_FLAGS})
endif()
