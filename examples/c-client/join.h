#pragma once

#include <stdint.h>

// What this example asks of a server's POST /v1/join. A game would ask its own matchmaker, with its
// engine's HTTP client.
typedef struct Application {
  const char* host;
  const char* port;
  const char* mode;
  char rejoin[128];  // From the last answer, so that a reconnect gets the same slot.
} Application;

// Waits for the answer and writes the token. Otherwise it prints why not, and returns 0.
int RequestToken(Application* application, uint8_t* token);
