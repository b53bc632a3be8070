// PQClean's two Falcon folders differ only in their outermost file: the rest takes the degree as an
// argument. So Falcon-512 calls into Falcon-1024's copy, which halves the code.
#define PQCLEAN_FALCONPADDED512_CLEAN_comp_decode PQCLEAN_FALCONPADDED1024_CLEAN_comp_decode
#define PQCLEAN_FALCONPADDED512_CLEAN_comp_encode PQCLEAN_FALCONPADDED1024_CLEAN_comp_encode
#define PQCLEAN_FALCONPADDED512_CLEAN_complete_private                                             \
  PQCLEAN_FALCONPADDED1024_CLEAN_complete_private
#define PQCLEAN_FALCONPADDED512_CLEAN_hash_to_point_ct                                             \
  PQCLEAN_FALCONPADDED1024_CLEAN_hash_to_point_ct
#define PQCLEAN_FALCONPADDED512_CLEAN_keygen PQCLEAN_FALCONPADDED1024_CLEAN_keygen
#define PQCLEAN_FALCONPADDED512_CLEAN_max_FG_bits PQCLEAN_FALCONPADDED1024_CLEAN_max_FG_bits
#define PQCLEAN_FALCONPADDED512_CLEAN_max_fg_bits PQCLEAN_FALCONPADDED1024_CLEAN_max_fg_bits
#define PQCLEAN_FALCONPADDED512_CLEAN_modq_decode PQCLEAN_FALCONPADDED1024_CLEAN_modq_decode
#define PQCLEAN_FALCONPADDED512_CLEAN_modq_encode PQCLEAN_FALCONPADDED1024_CLEAN_modq_encode
#define PQCLEAN_FALCONPADDED512_CLEAN_sign_dyn PQCLEAN_FALCONPADDED1024_CLEAN_sign_dyn
#define PQCLEAN_FALCONPADDED512_CLEAN_to_ntt_monty PQCLEAN_FALCONPADDED1024_CLEAN_to_ntt_monty
#define PQCLEAN_FALCONPADDED512_CLEAN_trim_i8_decode PQCLEAN_FALCONPADDED1024_CLEAN_trim_i8_decode
#define PQCLEAN_FALCONPADDED512_CLEAN_trim_i8_encode PQCLEAN_FALCONPADDED1024_CLEAN_trim_i8_encode
#define PQCLEAN_FALCONPADDED512_CLEAN_verify_raw PQCLEAN_FALCONPADDED1024_CLEAN_verify_raw

#include <falcon-padded-512/clean/pqclean.c>
