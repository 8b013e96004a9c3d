#!/usr/bin/env bash
# Plants one banned thing on each marked line of a small core, and expects exactly those lines to be
# reported. usage: check_core_test.sh CHECK_CORE
set -euo pipefail
if ! command -v clang-query-19 >/dev/null; then
  echo "skipped: there is no clang-query-19; ./dev lint installs it"
  exit 77
fi
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir -p "$root"/shared/{math,state,sim}
cat >"$root/shared/sim/planted.cc" <<'CODE'
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <ctime>  // BANNED
#include <vector>
// A comment may speak of a float or a long time, and so may text.
constexpr const char* kText = "too long";
struct Pair { int key, value; };
int Half(int x) { return static_cast<int>(x * 0.5); }  // BANNED
struct Body { float mass; };  // BANNED
long Wide();  // BANNED
int calls = 0;  // BANNED
int Next() { static int last; return ++last; }  // BANNED
int Roll() { return std::rand(); }  // BANNED
int Widen(char c) { return c; }  // BANNED
int Byte(char c) { return static_cast<uint8_t>(c); }
bool Before(Pair* a, Pair* b) { return a < b; }  // BANNED
void Keys(std::vector<uint64_t>& v) { std::sort(v.begin(), v.end()); }
void Ties(std::vector<int>& v) { std::sort(v.begin(), v.end(), [](int a, int b) { return a / 2 < b / 2; }); }  // BANNED
void Projected(std::vector<Pair>& v) { std::ranges::sort(v, {}, &Pair::key); }  // BANNED
CODE
found=$("$1" "$root") && exit 1
diff <(grep -n BANNED "$root/shared/sim/planted.cc" | cut -d: -f1) <(cut -d: -f2 <<<"$found" | sort -nu)
