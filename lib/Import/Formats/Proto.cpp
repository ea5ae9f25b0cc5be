//===- Proto.cpp - TensorFlow's messages ----------------------------------===//

#include "Proto.h"

#include "SavedModelProto.h"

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

  /// Where unknown fields are allowed, they are warnings.
  void AddWarning(int atLine, int atColumn, const std::string &text) override {
    if (StringRef(text).contains("has no field") &&
        !StringRef(text).contains(tf::model::Unread::descriptor()->full_name()))
      AddError(atLine, atColumn, text);
  }

  /// These count from 0.
  int line = 0, column = 0;
  std::string message;
};

/// Text spells out the message in an `Any`.
struct AnyTypes : protobuf::TextFormat::Finder {
  const protobuf::Descriptor *
  FindAnyType(const protobuf::Message &, const std::string &,
              const std::string &name) const override {
    return name == "tensorflow.AssetFileDef"
               ? tf::model::AssetFileDef::descriptor()
               : tf::model::Unread::descriptor();
  }
};

bool isText(llvm::MemoryBufferRef file) {
  return file.getBufferIdentifier().ends_with_insensitive(".pbtxt");
}

protobuf::io::ArrayInputStream open(llvm::MemoryBufferRef file) {
  return {file.getBufferStart(), int(file.getBufferSize())};
}

bool parse(llvm::MemoryBufferRef file, protobuf::Message &message,
           FirstError &error, bool isSchemaPartial) {
  protobuf::LogSilencer silencer;
  protobuf::io::ArrayInputStream stream = open(file);
  if (!isText(file))
    return message.ParseFromZeroCopyStream(&stream);
  protobuf::TextFormat::Parser parser;
  parser.AllowUnknownField(isSchemaPartial);
  // Without a limit, deep nesting overflows the stack.
  parser.SetRecursionLimit(100);
  parser.RecordErrorsTo(&error);
  AnyTypes anyTypes;
  parser.SetFinder(&anyTypes);
  return parser.Parse(&stream, &message) && error.message.empty();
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
  after.consume_front("model.");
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

InFlightDiagnostic refuseFile(llvm::MemoryBufferRef file,
                              MLIRContext *context) {
  return emitError(UnknownLoc::get(context))
         << file.getBufferIdentifier() << " ";
}

LogicalResult parseOrRefuse(llvm::MemoryBufferRef file,
                            protobuf::Message &message, bool isSchemaPartial,
                            MLIRContext *context) {
  const std::string &kind = message.GetDescriptor()->name();
  if (file.getBufferSize() > INT_MAX)
    return refuseFile(file, context) << "exceeds protobuf's limit of 2 GiB";
  FirstError error;
  if (parse(file, message, error, isSchemaPartial))
    return success();
  if (error.message.empty())
    return refuseFile(file, context)
           << "is truncated, or is not a binary " << kind
           << " (a text one must end in .pbtxt)";
  pointAtQuotedName(file, error);
  return emitError(FileLineColLoc::get(context, file.getBufferIdentifier(),
                                       error.line + 1, error.column + 1))
         << "truncated or malformed " << kind << ": " << describe(error);
}

} // namespace

LogicalResult graph::parseGraphDef(llvm::MemoryBufferRef file,
                                   tf::GraphDef &graph, MLIRContext *context) {
  auto refuse = [&] { return refuseFile(file, context); };
  if (failed(parseOrRefuse(file, graph, /*isSchemaPartial=*/false, context)))
    return failure();
  if (graph.node_size() == 0)
    return refuse() << "has no nodes; is it a GraphDef?";
  return verifyVersions(graph.versions(), refuse);
}

bool graph::holdsSavedModel(llvm::MemoryBufferRef file) {
  // The first field of a GraphDef is a message, and this one's is a number.
  if (!isText(file))
    return file.getBuffer().starts_with("\x08");
  protobuf::io::ArrayInputStream stream = open(file);
  FirstError ignored;
  protobuf::io::Tokenizer tokens(&stream, &ignored);
  tokens.set_comment_style(protobuf::io::Tokenizer::SH_COMMENT_STYLE);
  return tokens.Next() && tf::model::SavedModel::descriptor()->FindFieldByName(
                              tokens.current().text);
}

LogicalResult graph::parseSavedModel(llvm::MemoryBufferRef file,
                                     tf::model::SavedModel &model,
                                     MLIRContext *context) {
  auto refuse = [&] { return refuseFile(file, context); };
  if (failed(parseOrRefuse(file, model, /*isSchemaPartial=*/true, context)))
    return failure();
  if (model.meta_graphs_size() == 0)
    return refuse() << "is truncated: it has no graph";
  for (const tf::model::MetaGraphDef &meta : model.meta_graphs())
    if (failed(verifyVersions(meta.graph_def().versions(), refuse)))
      return failure();
  return success();
}
