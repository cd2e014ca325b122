// From a graph of operations to a plan, and running it. One engine runs every graph, and it has
// no notes, no knobs and no workspace.
#include <set>

#include "node.hpp"
#include "tensors.hpp"

namespace simulator::cudnn {
namespace {

template <class Integer>
Attribute number(Integer value) {
  const int type = sizeof value == sizeof(std::int64_t) ? CUDNN_TYPE_INT64 : CUDNN_TYPE_INT32;
  return {type, {reinterpret_cast<const char*>(&value), sizeof value}, {}};
}

Attribute holding(Node node) {
  node.is_final = true;
  return {CUDNN_TYPE_BACKEND_DESCRIPTOR, {}, {std::make_shared<Node>(std::move(node))}};
}

Sizes sizes_in(const Node& tensor) {
  return tensor.values<std::int64_t>(CUDNN_ATTR_TENSOR_DIMENSIONS);
}

void check_tensor(const Node& tensor) {
  tensor.required(CUDNN_ATTR_TENSOR_UNIQUE_ID);
  demand(!sizes_in(tensor).empty(), "There are no dimensions");
  check_at_least(1, sizes_in(tensor));
}

Convolution convolution_in(const Node& node) {
  const auto sizes = [&](int name) { return node.values<std::int64_t>(name); };
  Convolution convolution{
      sizes(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS), sizes(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS),
      sizes(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES), sizes(CUDNN_ATTR_CONVOLUTION_DILATIONS)};
  for (const Sizes& each :
       {convolution.padding_before, convolution.padding_after, convolution.dilations}) {
    demand(each.size() == convolution.strides.size(), "The numbers of dimensions differ");
    check_at_least(0, each);
  }
  check_at_least(1, convolution.strides);
  return convolution;
}

// The arguments name the operation's attributes. Its groups follow from its channels.
void check_operation(const Node& operation, int descriptor, int x, int w, int y) {
  auto convolution = convolution_in(operation.child(descriptor));
  const Sizes input = sizes_in(operation.child(x)), filter = sizes_in(operation.child(w));
  if (input.size() > 1 && filter.size() > 1) convolution.groups = input[1] / filter[1];
  check_convolution(convolution, input, filter, sizes_in(operation.child(y)));
}

void describe_engine(Node& engine) {
  engine.attributes[CUDNN_ATTR_ENGINE_NUMERICAL_NOTE].type = CUDNN_TYPE_NUMERICAL_NOTE;
  engine.attributes[CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE].type = CUDNN_TYPE_BEHAVIOR_NOTE;
  engine.attributes[CUDNN_ATTR_ENGINE_KNOB_INFO].type = CUDNN_TYPE_BACKEND_DESCRIPTOR;
}

void describe_configuration(Node& configuration) {
  auto& answers = configuration.attributes;
  answers[CUDNN_ATTR_ENGINECFG_KNOB_CHOICES].type = CUDNN_TYPE_BACKEND_DESCRIPTOR;
  answers[CUDNN_ATTR_ENGINECFG_SHARED_MEMORY_USED] = number<std::int32_t>(0);
  answers[CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE] = number<std::int64_t>(0);
}

Attribute best_configuration(const Node& graph) {
  Node engine{CUDNN_BACKEND_ENGINE_DESCRIPTOR, false, {}};
  engine.attributes[CUDNN_ATTR_ENGINE_OPERATION_GRAPH] = holding(graph);
  engine.attributes[CUDNN_ATTR_ENGINE_GLOBAL_INDEX] = number<std::int64_t>(0);
  describe_engine(engine);
  Node configuration{CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, false, {}};
  configuration.attributes[CUDNN_ATTR_ENGINECFG_ENGINE] = holding(engine);
  describe_configuration(configuration);
  return holding(configuration);
}

// The ids of the plan's tensors that lie in the device's memory.
std::set<std::int64_t> tensors_of(const Node& plan) {
  std::set<std::int64_t> ids;
  for (std::vector<const Node*> unseen{&plan}; !unseen.empty();) {
    const Node& node = *unseen.back();
    unseen.pop_back();
    for (const auto& [name, attribute] : node.attributes) {
      for (const auto& child : attribute.nodes) unseen.push_back(child.get());
    }
    if (node.kind == CUDNN_BACKEND_TENSOR_DESCRIPTOR &&
        !node.has_flag(CUDNN_ATTR_TENSOR_IS_VIRTUAL) &&
        !node.has_flag(CUDNN_ATTR_TENSOR_IS_BY_VALUE)) {
      for (const auto id : node.values<std::int64_t>(CUDNN_ATTR_TENSOR_UNIQUE_ID)) ids.insert(id);
    }
  }
  return ids;
}

std::vector<const void*> operands_of(const Node& plan, const Node& pack) {
  demand(plan.kind == CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR && plan.is_final &&
             pack.kind == CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR && pack.is_final,
         "It takes a finalized plan and a finalized variant pack");
  const auto ids = pack.values<std::int64_t>(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
  const auto addresses = pack.values<const void*>(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS);
  auto needed = tensors_of(plan);
  std::vector<const void*> operands;
  for (std::size_t at = 0; at < std::min(ids.size(), addresses.size()); ++at) {
    if (needed.erase(ids[at]) != 0) operands.push_back(addresses[at]);
  }
  demand(needed.empty(), "The variant pack lacks a tensor of the graph");
  return operands;
}

}  // namespace

void finalize(Node& node) {
  auto& answers = node.attributes;
  switch (node.kind) {
    case CUDNN_BACKEND_TENSOR_DESCRIPTOR:
      check_tensor(node);
      break;
    case CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR:
      convolution_in(node);
      break;
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR:
      check_operation(node, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y);
      break;
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR:
      check_operation(node, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY);
      break;
    case CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR:
      check_operation(node, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
                      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY);
      break;
    case CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR:
      node.required(CUDNN_ATTR_OPERATIONGRAPH_OPS);
      answers[CUDNN_ATTR_OPERATIONGRAPH_ENGINE_GLOBAL_COUNT] = number<std::int64_t>(1);
      break;
    case CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR:
      answers[CUDNN_ATTR_ENGINEHEUR_RESULTS] =
          best_configuration(node.child(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH));
      break;
    case CUDNN_BACKEND_ENGINE_DESCRIPTOR:
      describe_engine(node);
      break;
    case CUDNN_BACKEND_ENGINECFG_DESCRIPTOR:
      describe_configuration(node);
      break;
    case CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR:
      node.required(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG);
      answers[CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE] = number<std::int64_t>(0);
      break;
    default:
      break;
  }
  node.is_final = true;
}

EXPORTED int cudnnBackendExecute(Handle handle, Handle plan, Handle pack) {
  return call(handle, [&](const Dnn& dnn) {
    launch_in_session(dnn, dnn.stream, "cudnnBackendExecute",
                      operands_of(described<Node>(plan), described<Node>(pack)));
  });
}

}  // namespace simulator::cudnn
