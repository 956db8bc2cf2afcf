// Host threads, and what a fork does to them.
#pragma once

#include <functional>

#include "core/types.h"

namespace gpublas {

// How many forks lie between the process that loaded the library and this one.
int fork_depth();

// Always 1 in a forked child, which has none of its parent's threads.
int thread_count();
void set_thread_count(int count);

// Runs task(0), ..., task(count - 1) in any order, and rethrows an exception if a task threw one.
// Tasks must not start tasks.
void parallel_tasks(Index count, const std::function<void(Index)>& task);

// Covers [0, count) with calls range(first, end) of `grain` items, whatever the thread count.
void parallel_ranges(Index count, Index grain, const std::function<void(Index, Index)>& range);

}  // namespace gpublas
