#include <phalanx/programs.h>

#include "valour.h"

int main(int argc, char** argv) { return phalanx::RunServer(valour::MakeRegistry(), argc, argv); }
