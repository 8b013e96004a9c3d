#pragma once

namespace phalanx {

template <auto Function, class Signature = decltype(Function)>
struct WideCopies;

// Copies of a function with hot loops over columns, for processors with AVX2 and with AVX-512. All
// come from the same integer source, so they give the same bits. clang flattens only one level of
// calls, so a helper that holds such a loop must be marked always_inline.
template <auto Function, class Result, class... Parameters>
struct WideCopies<Function, Result (*)(Parameters...)> {
#if defined(__x86_64__) && defined(__linux__) && defined(__OPTIMIZE__)
  [[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] static Result WithAvx2(
      Parameters... arguments) {
    return Function(arguments...);
  }
  [[gnu::target("avx512f,avx512bw,avx512dq,avx512vl,bmi,bmi2,popcnt"), gnu::flatten]] static Result
  WithAvx512(Parameters... arguments) {
    return Function(arguments...);
  }

  static Result Call(Parameters... arguments) {
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
      return WithAvx512(arguments...);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
      return WithAvx2(arguments...);
    return Function(arguments...);
  }
#else
  static Result Call(Parameters... arguments) { return Function(arguments...); }
#endif
};

// `Function`, in the widest copy that this processor runs.
template <auto Function>
inline constexpr auto kWidest = &WideCopies<Function>::Call;

}  // namespace phalanx
