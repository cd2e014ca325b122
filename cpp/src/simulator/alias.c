// A library that has a vendor's name and versions, and finds the functions in the simulator.
#include <stddef.h>

size_t enforce_simulator_memory(void);

// This keeps the linker from dropping the simulator as unused.
__attribute__((used)) static size_t (*const dependency)(void) = enforce_simulator_memory;
