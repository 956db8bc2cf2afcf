// A number for each type that a kernel's parameter may have, and 0 for all others. Packages that
// link to gpublas hold these numbers, so none may change.
#pragma once

#include "../dense.h"
#include "../sparse.h"

namespace gpublas::signature {

enum class Form { scalar = 1, pointer, vector, matrix, sparse_vector, csr, csc, coo, bsr, batch };
enum class Element { other, float64, float32, int32, int64, boolean };

template <typename T>
GPUBLAS_HD constexpr Element element_of() {
  constexpr bool kLong = kSame<T, const long long> || (kSame<T, const long> && sizeof(long) == 8);
  return kSame<T, const double>  ? Element::float64
         : kSame<T, const float> ? Element::float32
         : kSame<T, const int>   ? Element::int32
         : kLong                 ? Element::int64
         : kSame<T, const bool>  ? Element::boolean
                                 : Element::other;
}

// The decimal digits are the form, the element, and 1 if the elements may be written.
template <Form kForm, typename T>
struct Coded {
  static constexpr int kElement = static_cast<int>(element_of<const T>());
  static constexpr bool kKnown =
      kElement > 0 && (kForm == Form::scalar || element_of<const T>() <= Element::int32);
  static constexpr int kCode =
      kKnown ? 100 * static_cast<int>(kForm) + 10 * kElement + (kSame<T, const T> ? 0 : 1) : 0;
};

template <typename T>
struct Of : Coded<Form::scalar, const T> {};
template <typename T>
struct Of<T*> : Coded<Form::pointer, T> {};
template <typename T>
struct Of<VectorView<T>> : Coded<Form::vector, T> {};
template <typename T>
struct Of<MatrixView<T>> : Coded<Form::matrix, T> {};
template <typename T>
struct Of<SparseVectorView<T>> : Coded<Form::sparse_vector, T> {};
template <typename T>
struct Of<CsrView<T>> : Coded<Form::csr, T> {};
template <typename T>
struct Of<CscView<T>> : Coded<Form::csc, T> {};
template <typename T>
struct Of<CooView<T>> : Coded<Form::coo, T> {};
template <typename T>
struct Of<BsrView<T>> : Coded<Form::bsr, T> {};
template <typename T>
struct Of<BatchCsrView<T>> : Coded<Form::batch, T> {};

#ifdef __CUDACC_RTC__
// The linker's name for spell<Parameters<decltype(&kernel)>::Type> spells out the codes.
template <int... kCode>
struct Codes {};
template <typename Kernel>
struct Parameters;
template <typename... T>
struct Parameters<void (*)(T...)> {
  using Type = Codes<Of<T>::kCode...>;
};
template <typename T>
__global__ void spell() {}
#endif

}  // namespace gpublas::signature
