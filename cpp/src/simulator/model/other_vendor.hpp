// Noticing a program that was built for the other vendor's cards.
#pragma once

namespace simulator {

// Says `line` if a library whose file's name starts with `runtime` is loaded. It needs no lock.
void say_if_loaded(const char* runtime, const char* line);

}  // namespace simulator
