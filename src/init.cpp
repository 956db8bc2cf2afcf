// What R runs when it loads the library.
#include <R_ext/Visibility.h>

#include "bindings/entry.h"
#include "bindings/storage.h"
#include "bindings/views.h"

namespace gpublas::bindings {

extern "C" attribute_visible void R_init_gpublas(DllInfo* library) {
  register_entries(library);
  register_mirror_classes(library);
  register_callables();
  set_collector([](Collection depth) { call_r("collect_garbage", depth == Collection::full); });
}

}  // namespace gpublas::bindings
