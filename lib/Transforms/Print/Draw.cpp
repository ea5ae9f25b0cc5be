//===- Draw.cpp - Tasks, resources and lock order as Graphviz -------------===//

#include "DfOps/Analysis/Queries/LockOrder.h"
#include "DfOps/Transforms/Passes.h"

#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/ToolOutputFile.h"

namespace mlir::dfops {
#define GEN_PASS_DEF_DRAWPASS
#include "DfOps/Transforms/Passes.h.inc"
} // namespace mlir::dfops

using namespace mlir;
using namespace mlir::dfops;

/// `llvm::DOT::EscapeString` lets sequences such as `\l` and `&amp;` through.
static std::string quote(StringRef text) {
  std::string quoted = "\"";
  for (char c :
       llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text)) {
    if (c == '"' || c == '\\')
      quoted += '\\';
    if (c == '&')
      quoted += "&amp;";
    else if (c == '\n')
      quoted += "\\n";
    else
      quoted += uint8_t(c) < ' ' ? ' ' : c;
  }
  return quoted + "\"";
}

static std::string describeTask(Operation *op) {
  if (!op)
    return "any task";
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return ("@" + function.getName()).str();
  std::string text = op->getName().stripDialect().str();
  if (auto file = op->getLoc()->findInstanceOf<FileLineColLoc>())
    return text + ", line " + std::to_string(file.getLine());
  auto node = op->getLoc()->findInstanceOf<NameLoc>();
  return node ? text + " " + node.getName().str() : text;
}

namespace {

class Drawing {
public:
  Drawing(const EventAnalysis &analysis, const LockCycles &found) {
    for (const Task &task : analysis.getTasks())
      if (const Task *parent = task.getParent())
        starts.insert({getTaskNode(parent->op), getTaskNode(task.op)});
    for (const Event &event : analysis.getEvents()) {
      if (!isHandleType(event.op->getOperand(0).getType()))
        continue;
      unsigned task = getTaskNode(event.moment.task->op);
      for (const Term *term : event.subject->getAlternatives())
        uses[{task, getResourceNode(term)}].insert(
            event.op->getName().stripDialect());
      forEachLockEdge(event, [&](LockEdge edge) { addOrder(edge, false); });
    }
    for (ArrayRef<LockEdge> cycle : found.cycles)
      for (const LockEdge &edge : cycle)
        addOrder(edge, true);
  }

  void print(raw_ostream &os) const {
    os << "digraph dfops {\n  rankdir=LR;\n";
    for (auto [number, node] : llvm::enumerate(llvm::make_second_range(nodes)))
      os << "  n" << number << " [shape=" << node.shape
         << ", label=" << quote(node.label) << "];\n";
    auto edge = [&](Link link) -> raw_ostream & {
      return os << "  n" << link.first << " -> n" << link.second;
    };
    for (Link link : starts)
      edge(link) << " [style=dashed, label=\"starts\"];\n";
    for (const auto &[link, ops] : uses)
      edge(link) << " [color=gray50, label=" << quote(llvm::join(ops, "\n"))
                 << "];\n";
    for (auto [link, isInCycle] : order)
      edge(link) << " [style=bold, color=" << (isInCycle ? "red" : "black")
                 << ", label=\"then\"];\n";
    os << "}\n";
  }

private:
  using Link = std::pair<unsigned, unsigned>;
  struct Node {
    StringRef shape;
    std::string label;
  };

  unsigned getNode(const void *key, function_ref<Node()> create) {
    if (!nodes.contains(key))
      nodes.insert({key, create()});
    return nodes.find(key) - nodes.begin();
  }

  unsigned getTaskNode(Operation *op) {
    return getNode(op, [&] { return Node{"box", describeTask(op)}; });
  }

  unsigned getResourceNode(const Term *term) {
    const Resource *resource = term->getResource();
    if (!resource)
      return getNode(this, [&] { return Node{"plain", term->describe()}; });
    return getNode(resource, [&] {
      return Node{isa<MutexType>(resource->getType()) ? "octagon" : "ellipse",
                  resource->describe() + (resource->indexed ? "[...]" : "")};
    });
  }

  void addOrder(const LockEdge &edge, bool isInCycle) {
    for (const Term *from : edge.getFrom()->getAlternatives())
      for (const Term *to : edge.getTo()->getAlternatives())
        order[{getResourceNode(from), getResourceNode(to)}] |= isInCycle;
  }

  llvm::MapVector<const void *, Node> nodes;
  SetVector<Link> starts;
  llvm::MapVector<Link, SetVector<StringRef>> uses;
  llvm::MapVector<Link, bool> order;
};

struct DrawPass : dfops::impl::DrawPassBase<DrawPass> {
  using Base::Base;

  void runOnOperation() override {
    std::string problem;
    std::unique_ptr<llvm::ToolOutputFile> output =
        openOutputFile(file, &problem);
    if (!output) {
      emitError(getOperation().getLoc(), problem);
      return signalPassFailure();
    }
    Drawing(getAnalysis<EventAnalysis>(), getAnalysis<LockCycles>())
        .print(output->os());
    output->keep();
    markAllAnalysesPreserved();
  }
};

} // namespace
