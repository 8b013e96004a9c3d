// Exercises the parts of the library that differ on Windows: file names, locks and Lua's locale.
// scripts/windows.sh runs it on both systems, in an empty folder, and compares what it prints.
// It finds the build of drill.toml at kBuild, as Windows would not pass that name to main as UTF-8.

#include <inttypes.h>
#include <locale.h>
#include <phalanx/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(holds) Check(holds, #holds)

static const char kBuild[] = "../数据";
static const char kReplay[] = "战役 é.phr";
static const char kSave[] = "сохранение.phr";
static int lua_lines = 0;

static void Check(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "failed: %s\nlast error: %s\n", what, phalanx_last_error());
  exit(1);
}

static int Refused(phalanx_status status, const char* cause) {
  return status == PHALANX_ERROR_IO && strstr(phalanx_last_error(), cause) != NULL;
}

static void Log(void* user, uint32_t level, const char* line) {
  (void)user, (void)level;
  if (strstr(line, "1099511627776") == NULL) return;
  puts(line);
  ++lua_lines;
}

static uint64_t HashOf(phalanx_host* host) {
  phalanx_host_standing standing = {.size = sizeof standing};
  CHECK(phalanx_host_get_standing(host, &standing) == PHALANX_OK && *standing.error == 0);
  return standing.hash;
}

static void CheckSaves(phalanx_host* host) {
  CHECK(phalanx_host_save(host, kSave, 0) == PHALANX_OK);
  CHECK(phalanx_host_step(host, 10) == PHALANX_OK);
  CHECK(Refused(phalanx_host_save(host, kSave, 0), "exists already"));
  CHECK(phalanx_host_save(host, kSave, PHALANX_REPLACE) == PHALANX_OK);
  CHECK(Refused(phalanx_host_save(host, kReplay, PHALANX_REPLACE), "is writing it"));
  CHECK(Refused(phalanx_host_save(host, ".", PHALANX_REPLACE), "is a folder"));
  CHECK(Refused(phalanx_host_save(host, "absent/save.phr", 0), "cannot write"));
#ifdef _WIN32
  CHECK(Refused(phalanx_host_save(host, "caf\xe9.phr", 0), "not UTF-8"));
#endif
}

static void CheckLoads(uint64_t hash) {
  phalanx_host* host = NULL;
  phalanx_host_options options = {.size = sizeof options, .load = "absent.phr"};
  CHECK(Refused(phalanx_host_create(&options, &host), "no such file"));
  options.load = ".";
  CHECK(Refused(phalanx_host_create(&options, &host), "is a folder"));
  options.load = kSave;
  CHECK(phalanx_host_create(&options, &host) == PHALANX_OK);
  CHECK(HashOf(host) == hash);
  CHECK(phalanx_host_destroy(host) == PHALANX_OK);
}

int main(void) {
#ifdef _WIN32
  CHECK(setlocale(LC_ALL, "German") != NULL);
#endif
  const char point = *localeconv()->decimal_point;
  phalanx_host *host = NULL, *second = NULL;
  phalanx_host_options options = {
      .size = sizeof options, .build = kBuild, .seed = 1, .record = kReplay, .log = Log};
  CHECK(phalanx_host_create(&options, &host) == PHALANX_OK);
  CHECK(phalanx_host_step(host, 30) == PHALANX_OK);
  CHECK(lua_lines == 1 && *localeconv()->decimal_point == point);

  CHECK(Refused(phalanx_host_create(&options, &second), "exists already"));
  options.flags = PHALANX_REPLACE;
  CHECK(Refused(phalanx_host_create(&options, &second), "is writing it"));
  CheckSaves(host);
  CheckLoads(HashOf(host));
  printf("%016" PRIx64 "\n", HashOf(host));
  CHECK(phalanx_host_destroy(host) == PHALANX_OK);

  // A shorter match over the first one's replay must leave none of its bytes.
  CHECK(phalanx_host_create(&options, &host) == PHALANX_OK);
  CHECK(phalanx_host_step(host, 5) == PHALANX_OK);
  CHECK(phalanx_host_destroy(host) == PHALANX_OK);
  return 0;
}
