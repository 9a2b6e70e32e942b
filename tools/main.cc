#include "alea/tools/cli/program.h"

int main(int argc, char** argv) { return alea::cli::Main(argc, argv); }
