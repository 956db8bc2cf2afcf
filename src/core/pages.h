// Host memory pages.
#pragma once

#include "core/types.h"

namespace gpublas {

Index physical_memory();

// For large memory that is about to be written for the first time, where page faults would
// otherwise cost more than the writing.
void prefer_huge_pages(void* data, Index bytes);

}  // namespace gpublas
