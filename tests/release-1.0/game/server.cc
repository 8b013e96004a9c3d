#include <phalanx/programs.h>

#include "game.h"

int main(int argc, char** argv) { return phalanx::RunServer(drill::MakeRegistry(), argc, argv); }
