#define _POSIX_C_SOURCE 200809L

#include "join.h"

#include <phalanx/client.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>
typedef int SOCKET;
#define closesocket close
#endif

// Sends a request and reads until the server closes. The answer is empty if nobody is there.
static void Exchange(const Application* to, const char* request, char* answer, int room) {
  const struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
  struct addrinfo* found = NULL;
  int size = 0;
#ifdef _WIN32
  WSADATA winsock;
  WSAStartup(MAKEWORD(2, 2), &winsock);
#endif
  if (getaddrinfo(to->host, to->port, &hints, &found) == 0) {
    for (const struct addrinfo* at = found; at != NULL && size == 0; at = at->ai_next) {
      const SOCKET link = socket(at->ai_family, SOCK_STREAM, 0);
      if (connect(link, at->ai_addr, (socklen_t)at->ai_addrlen) == 0 &&
          send(link, request, (int)strlen(request), 0) > 0) {
        for (int got; (got = (int)recv(link, answer + size, room - 1 - size, 0)) > 0;) size += got;
      }
      closesocket(link);
    }
    freeaddrinfo(found);
  }
  answer[size] = 0;
}

// The start of a text member of the answer, or "".
static const char* Member(const char* answer, const char* name) {
  char key[32];
  const int length = snprintf(key, sizeof key, "\"%s\":\"", name);
  const char* found = strstr(answer, key);
  return found != NULL ? found + length : "";
}

// Returns the number of bytes that it wrote.
static int FromBase64(const char* text, uint8_t* bytes, int room) {
  static const char kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  uint32_t held = 0;
  int bits = 0;
  int size = 0;
  for (const char* digit; size < room && *text != 0 && (digit = strchr(kDigits, *text)); ++text) {
    held = held << 6 | (uint32_t)(digit - kDigits);
    if ((bits += 6) >= 8) bytes[size++] = (uint8_t)(held >> (bits -= 8));
  }
  return size;
}

int RequestToken(Application* application, uint8_t* token) {
  char body[256];
  char request[1024];
  char answer[8192];
  snprintf(body, sizeof body, "{\"name\":\"c-%s\",\"mode\":\"%s\",\"rejoin\":\"%s\"}",
           application->mode, application->mode, application->rejoin);
  snprintf(request, sizeof request,
           "POST /v1/join HTTP/1.1\r\nHost: %s:%s\r\nConnection: close\r\n"
           "Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
           application->host, application->port, (int)strlen(body), body);
  Exchange(application, request, answer, sizeof answer);
  if (FromBase64(Member(answer, "token"), token, PHALANX_TOKEN_BYTES) != PHALANX_TOKEN_BYTES) {
    const char* why = answer[0] != 0 ? Member(answer, "error") : "no server answers";
    fprintf(stderr, "no token from %s:%s: %.*s\n", application->host, application->port,
            (int)strcspn(why, "\""), why);
    return 0;
  }
  sscanf(Member(answer, "rejoin"), "%127[^\"]", application->rejoin);
  return 1;
}
