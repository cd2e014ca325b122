// A kernel whose bad index arrives in Python as an exception. Build it beside main.py:
//
//   nvcc -std=c++17 -arch=native -shared -Xcompiler=-fPIC,-fvisibility=hidden
//        -I"$(enforce --include-dir)" $(python -m pybind11 --includes) gather.cu -o gather.so
#include <pybind11/stl.h>

#include <cstddef>
#include <enforce/enforce.hpp>
#include <enforce/pybind11.hpp>
#include <memory>
#include <vector>

namespace {

struct Free {
  void operator()(void* data) const { ENFORCE_GPU_WARN(cudaFree(data)); }
};

template <class T>
std::unique_ptr<T, Free> upload(const std::vector<T>& values) {
  T* data = nullptr;
  const std::size_t bytes = values.size() * sizeof(T);
  ENFORCE_GPU_SUCCESS(cudaMalloc(&data, bytes));
  std::unique_ptr<T, Free> owner(data);
  ENFORCE_GPU_SUCCESS(cudaMemcpy(data, values.data(), bytes, cudaMemcpyHostToDevice));
  return owner;
}

__global__ void gather_rows(const float* table, std::size_t size, const unsigned* indices,
                            float* out) {
  const unsigned i = indices[threadIdx.x];
  if (!ENFORCE_SOFT(i < size, enforce::Kind::out_of_range, "index ", i, " of ", size)) return;
  out[threadIdx.x] = table[i];
}

class Table {
 public:
  explicit Table(const std::vector<float>& values) : size_(values.size()), table_(upload(values)) {}

  void start(const std::vector<unsigned>& indices) {
    ENFORCE_LE(indices.size(), 1024, "this example launches one block");
    indices_ = upload(indices);
    results_.resize(indices.size());
    out_ = upload(results_);
    const auto threads = static_cast<unsigned>(indices.size());
    gather_rows<<<1, threads>>>(table_.get(), size_, indices_.get(), out_.get());
    ENFORCE_LAUNCH_SUCCESS(gather_rows);
  }

  std::vector<float> take(const std::vector<unsigned>& indices) {
    start(indices);
    ENFORCE_STREAM_SUCCESS(nullptr);
    const std::size_t bytes = results_.size() * sizeof(float);
    ENFORCE_GPU_SUCCESS(cudaMemcpy(results_.data(), out_.get(), bytes, cudaMemcpyDeviceToHost));
    return results_;
  }

 private:
  std::size_t size_;
  std::unique_ptr<float, Free> table_, out_;
  std::unique_ptr<unsigned, Free> indices_;
  std::vector<float> results_;
};

}  // namespace

PYBIND11_MODULE(gather, module) {
  enforce::register_exceptions();
  pybind11::class_<Table>(module, "Table")
      .def(pybind11::init<const std::vector<float>&>())
      .def("start", &Table::start)
      .def("take", &Table::take);
}
