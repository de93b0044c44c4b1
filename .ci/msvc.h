/* Has Clang take the branches that are written for MSVC, which cannot run here.
   The system's headers are MinGW's, and are read first, as they would take those branches too. */

#define PY_SSIZE_T_CLEAN
#define _USE_MATH_DEFINES
#include <Python.h>
#include <float.h>
#include <intrin.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#define __INTRIN_H

/* MinGW's runtime is not linked, so Windows's own functions probe a stack and print a number. */
__asm__(".text\n___chkstk_ms: jmp *__imp___chkstk(%rip)");
static inline int windows_snprintf(char* text, size_t size, const char* format, ...) {
    va_list values;
    va_start(values, format);
    int length = __stdio_common_vsprintf(
        _CRT_INTERNAL_PRINTF_STANDARD_SNPRINTF_BEHAVIOR, text, size, format, NULL, values
    );
    va_end(values);
    return length;
}
#define snprintf windows_snprintf

#pragma clang diagnostic ignored "-Wbuiltin-macro-redefined"
#undef __clang__
#undef __GNUC__
#undef __MINGW32__
#undef __MINGW64__
#undef __STDC_VERSION__
#undef __has_attribute
#undef __has_builtin
#undef __forceinline
#undef __declspec
#undef __stdcall
#define _MSC_VER 1930

/* What MSVC lacks. `.ci/platforms` adds each of GCC's built-in functions that the sources name. */
#pragma GCC poison __attribute__ __typeof__ __int128 __asm__ __restrict__ __thread
#pragma clang diagnostic error "-Wgnu"
#pragma clang diagnostic error "-Wpointer-arith"
#pragma clang diagnostic error "-Wvla"
#pragma clang diagnostic error "-Wzero-length-array"
#pragma clang diagnostic error "-Wmicrosoft-enum-value"
