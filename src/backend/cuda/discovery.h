// Finds and opens GPUs.
#pragma once

#include "backend/select.h"

namespace gpublas::cuda {

// Whether this process has a driver and a visible GPU, usable or not.
bool present();
int device_count();

// A back end that has run a kernel, or an error that says why there is none.
Backend* open(int device);

// Adds the devices and the library versions.
void describe(RuntimeInfo& info);

}  // namespace gpublas::cuda
