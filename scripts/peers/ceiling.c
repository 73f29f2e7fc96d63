/* Multiply-adds that touch no memory: the most that a core can do. Each function returns its FLOPs. */

#include <immintrin.h>

#ifdef __AVX512F__
typedef __m512 Vector;
#define SUMS 24
#else
typedef __m256 Vector;
#define SUMS 12
#endif

/* The empty assembly keeps each sum in a register of its own, and the compiler from working the loop out. */
#define LOOP(step, products)                                      \
    Vector sums[SUMS] = {0}, x = {0};                             \
    x += 0.001f;                                                  \
    for (long round = 0; round < rounds; round++) {               \
        _Pragma("GCC unroll 24") for (int i = 0; i < SUMS; i++) { \
            Vector sum = sums[i];                                 \
            __asm__ volatile(step : "+v"(sum) : "v"(x));          \
            sums[i] = sum;                                        \
        }                                                         \
    }                                                             \
    return 2.0 * (products) * SUMS * rounds;

double f32(long rounds) { LOOP("vfmadd231ps %1, %1, %0", sizeof(Vector) / 4) }

#ifdef __AVX512BF16__
double bf16(long rounds) { LOOP("vdpbf16ps %1, %1, %0", sizeof(Vector) / 2) }
#endif
