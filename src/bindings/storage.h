// The external pointer that owns a device object's memory, and what R saves of it.
//
// Stored format 1. The pointer's tag is c(version, type code, number of elements). Its protected
// value is a vector of all the elements: doubles, or integers that hold integers, logicals or the
// bits of floats. It is NULL once the object is freed. In a live pointer that vector is a mirror,
// an ALTREP vector that downloads when it is read.
#pragma once

#include <memory>

#include "bindings/entry.h"
#include "core/array.h"

namespace gpublas::bindings {

struct Stored {
  std::shared_ptr<Storage> storage;
  DataType type;
  Index elements() const { return storage->size() / element_bytes(type); }
};

SEXP make_pointer(const Stored& stored);

// Uploads a pointer's data if it has just been loaded. `name` is the argument, for errors.
Stored read_pointer(SEXP pointer, const char* name);

bool is_freed(SEXP pointer);
void free_pointer(SEXP pointer);

[[noreturn]] void fail_damaged(const char* name);

void register_mirror_classes(DllInfo* library);

// Releases what a mirror has downloaded, which may be out of date after this call.
void drop_host_copy();

}  // namespace gpublas::bindings
