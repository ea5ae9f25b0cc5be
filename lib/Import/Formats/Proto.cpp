//===- Proto.cpp - TensorFlow's messages ----------------------------------===//

#include "Proto.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace protobuf = google::protobuf;

namespace {

struct FirstError : protobuf::io::ErrorCollector {
  void AddError(int atLine, int atColumn, const std::string &text) override {
    if (message.empty())
      std::tie(line, column, message) = std::tie(atLine, atColumn, text);
  }

  /// These count from 0.
  int line = 0, column = 0;
  std::string message;
};

protobuf::io::ArrayInputStream open(llvm::MemoryBufferRef file) {
  return {file.getBufferStart(), int(file.getBufferSize())};
}

bool parse(llvm::MemoryBufferRef file, protobuf::Message &message,
           FirstError &error, bool isSchemaPartial) {
  protobuf::LogSilencer silencer;
  protobuf::io::ArrayInputStream stream = open(file);
  if (!file.getBufferIdentifier().ends_with_insensitive(".pbtxt"))
    return message.ParseFromZeroCopyStream(&stream);
  protobuf::TextFormat::Parser parser;
  parser.AllowUnknownField(isSchemaPartial);
  // Without a limit, deep nesting overflows the stack.
  parser.SetRecursionLimit(100);
  parser.RecordErrorsTo(&error);
  return parser.Parse(&stream, &message);
}

/// The parser reports a bad name at the next token, which may be lines later.
void pointAtQuotedName(llvm::MemoryBufferRef file, FirstError &error) {
  using protobuf::io::Tokenizer;
  protobuf::io::ArrayInputStream stream = open(file);
  FirstError ignored;
  Tokenizer tokens(&stream, &ignored);
  tokens.set_comment_style(Tokenizer::SH_COMMENT_STYLE);
  while (tokens.Next() &&
         std::pair(tokens.current().line, tokens.current().column) <
             std::pair(error.line, error.column))
    ;
  const Tokenizer::Token &name = tokens.previous();
  if (name.type == Tokenizer::TYPE_IDENTIFIER &&
      StringRef(error.message).contains('"' + name.text + '"'))
    std::tie(error.line, error.column) = std::tie(name.line, name.column);
}

/// Without the package, which is not TensorFlow's.
std::string describe(const FirstError &error) {
  auto [before, after] = StringRef(error.message).split("dfops_tf.");
  return (before + after).str();
}

LogicalResult verifyVersions(const tf::VersionDef &versions, Complain refuse) {
  // That of TensorFlow 2.19, whose meaning of each op the importer follows.
  constexpr int kConsumer = 2129;
  if (versions.producer() < 0)
    return refuse() << "has a negative 'producer' version";
  if (versions.min_consumer() > kConsumer)
    return refuse() << "has the 'min_consumer' " << versions.min_consumer()
                    << ", but DfOps reads graphs as version " << kConsumer
                    << " (TensorFlow 2.19)";
  if (llvm::is_contained(versions.bad_consumers(), kConsumer))
    return refuse() << "lists version " << kConsumer
                    << " (TensorFlow 2.19), as which DfOps reads graphs, in "
                       "'bad_consumers'";
  return success();
}

} // namespace

LogicalResult graph::parseGraphDef(llvm::MemoryBufferRef file,
                                   tf::GraphDef &graph, MLIRContext *context) {
  StringRef path = file.getBufferIdentifier();
  auto refuse = [&] {
    return emitError(UnknownLoc::get(context)) << path << " ";
  };
  if (file.getBufferSize() > INT_MAX)
    return refuse() << "exceeds protobuf's limit of 2 GiB";
  FirstError error, ignored;
  bool parsed = parse(file, graph, error, /*isSchemaPartial=*/false);
  if (parsed && graph.node_size() > 0)
    return verifyVersions(graph.versions(), refuse);
  if (tf::SavedModel model;
      parse(file, model, ignored, /*isSchemaPartial=*/true) &&
      model.saved_model_schema_version() && model.meta_graphs_size())
    return refuse() << "is a SavedModel, which is not supported; save the "
                       "GraphDef of one of its functions instead";
  if (parsed)
    return refuse() << "has no nodes; is it a GraphDef?";
  if (error.message.empty())
    return refuse() << "is truncated, or is not a binary GraphDef (a text one "
                       "must end in .pbtxt)";
  pointAtQuotedName(file, error);
  return emitError(FileLineColLoc::get(context, path, error.line + 1,
                                       error.column + 1))
         << "truncated or malformed GraphDef: " << describe(error);
}
