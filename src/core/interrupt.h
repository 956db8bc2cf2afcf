// Lets long loops stop when the user asks.
#pragma once

namespace gpublas {

// Throws if an interrupt is pending. Call it from the main thread only. The bindings define it.
void check_interrupt();

}  // namespace gpublas
