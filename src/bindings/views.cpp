#include "bindings/views.h"

#include "bindings/host_data.h"
#include "bindings/object.h"
#include "core/compiler.h"
#include "core/error.h"

namespace gpublas::bindings {
namespace {

using signature::Element;
using signature::Form;

template <typename T>
std::vector<std::byte> bytes_of(const T& value) {
  const auto* first = reinterpret_cast<const std::byte*>(&value);
  return {first, first + sizeof value};
}

std::vector<std::byte> scalar(SEXP x, Element element, const char* name) {
  if (element == Element::boolean) return bytes_of(read_argument<bool>(x, name));
  if (!is_bare_number(x)) fail_expecting(name, "a number", x);
  const double value = Rf_asReal(x);
  if (element == Element::float64) return bytes_of(value);
  if (element == Element::float32) return bytes_of(kernels::convert<float>(value));
  const bool narrow = element == Element::int32;
  if (value != std::trunc(value) || std::fabs(value) > (narrow ? INT_MAX : 0x1p53)) {
    fail_expecting(name, narrow ? "a whole number that fits an int" : "a whole number", x);
  }
  return narrow ? bytes_of(static_cast<int>(value)) : bytes_of(static_cast<Index>(value));
}

void check_element(const Array& x, Element element, const char* name) {
  const auto wanted = static_cast<DataType>(element);
  if (std::min(x.type, DataType::integer) == wanted) return;
  fail(Fault::argument, "`", name, "` must hold ", type_name(wanted), " values, not ",
       type_name(x.type), " ones.");
}

// The layout of a view does not depend on its element.
std::vector<std::byte> dense_view(const Array& x, Form form, const char* name) {
  std::byte* data = x.first_byte();
  if (form == Form::matrix) return bytes_of(MatrixView<std::byte>{data, x.rows, x.cols, x.ld});
  if (!x.contiguous() && (form == Form::pointer || x.rows > 1)) {
    fail(Fault::argument, "`", name, "` has gaps between its columns, so it needs a MatrixView.");
  }
  if (form == Form::pointer) return bytes_of(data);
  return bytes_of(VectorView<std::byte>{data, x.size(), x.contiguous() ? 1 : x.ld});
}

Parameter sparse_view(SEXP x, Form form, Element element, bool writes, const char* name) {
  const int format = static_cast<int>(form) - static_cast<int>(Form::sparse_vector) + 1;
  const Rcpp::List found(call_r("sparse_for_view", Rcpp::List::create(x), format, writes, name));
  const Rcpp::List parts = found["parts"];
  const auto sizes = Rcpp::as<std::vector<double>>(found["sizes"]);
  const auto size = [&](int k) { return static_cast<Index>(sizes.at(k)); };
  const auto indices = [&](int k) { return device_object(parts[k], name).data<int>(); };
  const Array values = device_object(parts[parts.size() - 1], name);
  check_element(values, element, name);
  const auto filled = [&](auto view, auto... extra) {
    using View = decltype(view);
    return bytes_of(
        View{indices(0), indices(1), values.first_byte(), size(0), size(1), values.rows, extra...});
  };
  using Byte = std::byte;
  return {form == Form::sparse_vector ? bytes_of(SparseVectorView<Byte>{
                                            indices(0), values.first_byte(), size(0), values.rows})
          : form == Form::csr         ? filled(CsrView<Byte>{})
          : form == Form::csc         ? filled(CscView<Byte>{})
          : form == Form::coo         ? filled(CooView<Byte>{})
          : form == Form::bsr         ? filled(BsrView<Byte>{}, size(2))
                                      : filled(BatchCsrView<Byte>{}, size(2)),
          values};
}

void give_view(SEXP x, int code, void* view) {
  const auto body = [&] {
    const std::vector<std::byte> bytes = read_view(x, code, "x", nullptr).bytes;
    std::memcpy(view, bytes.data(), bytes.size());
    return R_NilValue;
  };
  guarded(std::cref(body));
}

void* give_stream(SEXP x) {
  void* stream = nullptr;
  const auto body = [&] {
    Backend* backend = backend_of(x, "x");
    if (backend == nullptr) fail_expecting("x", "a device object", x);
    stream = backend->compiler().stream();
    return R_NilValue;
  };
  guarded(std::cref(body));
  return stream;
}

}  // namespace

Parameter read_view(SEXP x, int code, const std::string& name, Backend* place) {
  const auto form = static_cast<Form>(code / 100);
  const auto element = static_cast<Element>(code / 10 % 10);
  const bool writes = code % 10 == 1;
  const char* label = name.c_str();
  if (form == Form::scalar) return {scalar(x, element, label), {}};
  if (form > Form::matrix) return sparse_view(x, form, element, writes, label);
  Rcpp::RObject handle = x;
  if (!is_handle(x)) {
    if (writes || place == nullptr || Rf_isS4(x) == TRUE) {
      fail_expecting(label, "a dense device object", x);
    }
    const auto type = static_cast<DataType>(element);
    const Rcpp::RObject data = call_r("as_storable", Rcpp::List::create(x), type_name(type));
    handle = upload_object(data, *place, type, 0);
  }
  const Array array = device_object(handle, label);
  check_element(array, element, label);
  return {dense_view(array, form, label), array};
}

Backend* backend_of(SEXP x, const std::string& name) {
  if (is_handle(x)) return &device_object(x, name.c_str()).backend();
  if (Rf_inherits(x, "d_sparse") == FALSE) return nullptr;
  return &device_object(call_r("entry_values", x), name.c_str()).backend();
}

void register_callables() {
  const auto add = [](const char* name, auto* function) {
    R_RegisterCCallable("gpublas", name,
                        reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(function)));
  };
  add("view", give_view);
  add("stream", give_stream);
}

}  // namespace gpublas::bindings
