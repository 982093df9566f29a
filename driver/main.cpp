#include "driver/cli/Commands.h"

int main(int Count, char **Arguments) {
  return amdgpulint::runCommandLine({Arguments + 1, Arguments + Count});
}
