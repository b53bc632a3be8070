# Each encrypt-then-MAC KEM against its FO original, and HQC. These use the PQClean of the npm
# package, as the WASM build does.
set(ROOT ${PROJECT_SOURCE_DIR}/..)
set(NPM_PQCLEAN ${ROOT}/node_modules/pqclean/deps/PQClean)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS
  ${CORE}/poly1305/*.c ${CORE}/research/mac/*.c ${CORE}/research/etm/*.c
  ${CORE}/research/mceliece/*.c ${CORE}/research/pqclean/*.c ${CORE}/research/hqc/*.c)
list(FILTER sources EXCLUDE REGEX "/exports\\.c$")

add_library(etm_kems STATIC
  ${CORE_SOURCES} ${sources} ${ROOT}/bench/etm/unchecked/unchecked.c)
target_include_directories(etm_kems PUBLIC ${CORE} ${ROOT}/bench/etm/unchecked
  PRIVATE ${CORE}/research/pqclean)
target_include_directories(etm_kems SYSTEM PRIVATE ${NPM_PQCLEAN}/crypto_kem ${NPM_PQCLEAN}/common)
target_compile_options(etm_kems PRIVATE ${WARNINGS} $<$<BOOL:${X86_64}>:${AVX2_FLAGS}>)

add_executable(native-bench-etm main.c ../measure.c ../report.c)
set_target_properties(native-bench-etm PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(native-bench-etm PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(native-bench-etm PRIVATE ${WARNINGS})
target_compile_definitions(native-bench-etm PRIVATE
  COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
target_link_libraries(native-bench-etm PRIVATE etm_kems)
