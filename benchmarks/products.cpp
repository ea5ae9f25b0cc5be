// oneDNN's side of products.py. Usage: products COUNT SIZE... Prints an element
// of the result, and the best seconds. The operands lie as TensorFlow's do, and
// a filter may change between calls, so each call reorders it.

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <dnnl.hpp>

using namespace dnnl;
using Tag = memory::format_tag;

static memory makeOnes(const engine &cpu, const memory::dims &dims, Tag tag) {
  memory made({dims, memory::data_type::f32, tag}, cpu);
  std::fill_n(static_cast<float *>(made.get_data_handle()),
              made.get_desc().get_size() / sizeof(float), 1.0F);
  return made;
}

int main(int argc, char **argv) {
  memory::dims sizes;
  for (int i = 2; i < argc; ++i)
    sizes.push_back(std::atol(argv[i]));
  engine cpu(engine::kind::cpu, 0);
  stream queue(cpu);
  memory a, b, c, packed;
  primitive work, packing;
  if (sizes.size() == 3) {
    a = makeOnes(cpu, {sizes[0], sizes[1]}, Tag::ab);
    packed = b = makeOnes(cpu, {sizes[1], sizes[2]}, Tag::ab);
    c = makeOnes(cpu, {sizes[0], sizes[2]}, Tag::ab);
    work = matmul(matmul::primitive_desc(
        matmul::desc(a.get_desc(), b.get_desc(), c.get_desc()), cpu));
  } else {
    memory::dims filter = {sizes[3], sizes[2], 3, 3};
    a = makeOnes(cpu, {sizes[0], sizes[2], sizes[1] + 2, sizes[1] + 2},
                 Tag::nhwc);
    b = makeOnes(cpu, filter, Tag::hwio);
    c = makeOnes(cpu, {sizes[0], sizes[3], sizes[1], sizes[1]}, Tag::nhwc);
    convolution_forward::primitive_desc plan(
        convolution_forward::desc(prop_kind::forward_inference,
                                  algorithm::convolution_direct, a.get_desc(),
                                  {filter, memory::data_type::f32, Tag::any},
                                  c.get_desc(), {1, 1}, {0, 0}, {0, 0}),
        cpu);
    packed = memory(plan.weights_desc(), cpu);
    packing = reorder(b, packed);
    work = convolution_forward(plan);
  }
  std::chrono::duration<double> best = std::chrono::hours(1);
  for (long count = std::atol(argv[1]); count > 0; --count) {
    auto start = std::chrono::steady_clock::now();
    if (packing)
      packing.execute(queue, {{DNNL_ARG_FROM, b}, {DNNL_ARG_TO, packed}});
    work.execute(
        queue,
        {{DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, packed}, {DNNL_ARG_DST, c}});
    queue.wait();
    best = std::min<decltype(best)>(best,
                                    std::chrono::steady_clock::now() - start);
  }
  std::printf("%g %g\n", *static_cast<float *>(c.get_data_handle()),
              best.count());
}
