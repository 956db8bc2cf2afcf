// Copies within a back end and to and from the host, converting types on the way.
#pragma once

#include "core/array.h"

namespace gpublas::dense {

// Integer and logical targets take only integer and logical sources.
void copy(const Array& from, const Array& to);
void copy(Backend& backend, MatrixView<const double> from, MatrixView<double> to);

void clear(const Array& x);
Array zero_vector(Backend& backend, DataType type, Index size);

// A contiguous copy.
Array clone(const Array& x, DataType type);
// x itself if it has that type, and otherwise a clone.
Array with_type(Array x, DataType type);

// `host` holds x.size() contiguous elements. An uploaded x must be contiguous too.
void upload(const void* host, DataType host_type, const Array& x);
void download(const Array& x, void* host, DataType host_type);

std::vector<double> values_of(const Array& x);
// Of the first column.
double value_at(const Array& x, Index row);

void set_all(Backend& backend, MatrixView<double> x, double value);
void set_all(const Buffer<double>& x, double value);
Matrix<double> zeros(Backend& backend, Index rows, Index cols);
HostMatrix to_host(Backend& backend, MatrixView<const double> x);
std::vector<double> to_host(Backend& backend, VectorView<const double> x);

}  // namespace gpublas::dense
