// Faults in a kernel that is launched plainly or, given an argument, from a graph.
#include <cuda_runtime.h>

__global__ void harmless() {}

__global__ void write_through_null(int* data) { data[threadIdx.x] = 1; }

int main(int argc, char**) {
  const bool in_graph = argc > 1;
  cudaStream_t stream{};
  if (cudaStreamCreate(&stream) != cudaSuccess) return 3;
  if (in_graph) cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  harmless<<<1, 32, 0, stream>>>();
  write_through_null<<<1, 32, 0, stream>>>(nullptr);
  harmless<<<1, 32, 0, stream>>>();
  if (in_graph) {
    cudaGraph_t graph{};
    cudaGraphExec_t runnable{};
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return 3;
    if (cudaGraphInstantiateWithFlags(&runnable, graph, 0) != cudaSuccess) return 3;
    cudaGraphLaunch(runnable, stream);
  }
  return cudaStreamSynchronize(stream) == cudaSuccess ? 0 : 1;
}
