//===- Npy.cpp - Reading NumPy's .npy format ------------------------------===//
//
// The format is that of `numpy.lib.format`: a magic string, a version, the
// length of a header that is a Python dictionary, and then the elements.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Driver/Npy.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace mlir::dfops;

namespace {

constexpr size_t kMostAxes = 64;

struct Header {
  DfOpsDType dtype = DFOPS_BOOL;
  bool isBigEndian = false, isFortranOrder = false, isUnicode = false;
  int64_t itemBytes = 0;
  SmallVector<int64_t> shape;
};

/// The value of a key in the header, as the one group of `pattern` captures it.
std::optional<StringRef> findValue(StringRef header, StringRef key,
                                   StringRef pattern) {
  SmallVector<StringRef> groups;
  if (!Regex(("['\"]" + key + "['\"] *: *" + pattern).str())
           .match(header, &groups))
    return std::nullopt;
  return groups[1];
}

Error parseDescriptor(StringRef descriptor, Header &header) {
  header.isBigEndian = descriptor.starts_with(">");
  StringRef code = descriptor.ltrim("<>|=");
  header.isUnicode = code.starts_with("U");
  uint32_t size = 0;
  auto dtype =
      StringSwitch<std::optional<DfOpsDType>>(code)
          .Case("b1", DFOPS_BOOL)
          .Case("i1", DFOPS_I8)
          .Case("i2", DFOPS_I16)
          .Case("i4", DFOPS_I32)
          .Case("i8", DFOPS_I64)
          .Case("u1", DFOPS_U8)
          .Case("u2", DFOPS_U16)
          .Case("u4", DFOPS_U32)
          .Case("u8", DFOPS_U64)
          .Case("f2", DFOPS_F16)
          .Case("f4", DFOPS_F32)
          .Case("f8", DFOPS_F64)
          // NumPy has no code for bfloat16, and saves it as two raw bytes.
          .Case("V2", DFOPS_BF16)
          .StartsWith("S", DFOPS_STRING)
          .StartsWith("U", DFOPS_STRING)
          .Default(std::nullopt);
  if (!dtype || code.drop_front().getAsInteger(10, size))
    return createStringError("its dtype '" + descriptor + "' is not supported");
  header.dtype = *dtype;
  header.itemBytes = int64_t(size) * (header.isUnicode ? 4 : 1);
  return Error::success();
}

/// Removes the header from the front of `bytes`.
Expected<Header> parseHeader(StringRef &bytes) {
  if (!bytes.consume_front("\x93NUMPY"))
    return createStringError(
        bytes.starts_with("PK")
            ? "it is a .npz archive; save one array with numpy.save"
            : "it is not a .npy file");
  if (!bytes.empty() && (bytes[0] < 1 || bytes[0] > 3))
    return createStringError("its format version, " + Twine(int(bytes[0])) +
                             ", is not supported");
  size_t start = bytes.starts_with("\1") ? 4 : 6, length = 0;
  if (bytes.size() >= start)
    length = start == 4 ? support::endian::read16le(bytes.data() + 2)
                        : support::endian::read32le(bytes.data() + 2);
  if (bytes.size() < start + length)
    return createStringError("it ends inside its header");
  StringRef text = bytes.substr(start, length);
  bytes = bytes.drop_front(start + length);

  std::optional<StringRef> descriptor =
                               findValue(text, "descr", "['\"]([^'\"]*)"),
                           order =
                               findValue(text, "fortran_order", "(True|False)"),
                           shape = findValue(text, "shape", "\\(([^)]*)\\)");
  if (!descriptor || !order || !shape)
    return createStringError(
        "its header does not describe an array of one dtype");
  Header header;
  header.isFortranOrder = *order == "True";
  for (StringRef dim : split(shape->trim(", "), ','))
    if (!shape->trim().empty() &&
        (dim.trim(" L").getAsInteger(10, header.shape.emplace_back()) ||
         header.shape.back() < 0))
      return createStringError("its shape (" + *shape + ") is not valid");
  if (header.shape.size() > kMostAxes)
    return createStringError("its shape has " + Twine(header.shape.size()) +
                             " axes, and NumPy's limit is " + Twine(kMostAxes));
  if (Error error = parseDescriptor(*descriptor, header))
    return error;
  return header;
}

/// The item at a row-major position.
StringRef getItem(const Header &header, StringRef data, int64_t position) {
  int64_t offset = position;
  if (header.isFortranOrder) {
    offset = 0;
    for (int64_t dim : reverse(header.shape)) {
      offset = offset * dim + position % dim;
      position /= dim;
    }
  }
  return data.substr(offset * header.itemBytes, header.itemBytes);
}

Expected<HostTensor> readStrings(const Header &header, StringRef data,
                                 int64_t count) {
  std::vector<std::string> strings(count);
  for (auto [i, text] : enumerate(strings)) {
    StringRef item = getItem(header, data, int64_t(i));
    if (!header.isUnicode)
      text = item;
    // One by one, or a leading U+FEFF would be taken for a byte-order mark.
    for (size_t at = 0; header.isUnicode && at < item.size();
         at += sizeof(UTF32)) {
      char encoded[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *end = encoded;
      if (!ConvertCodePointToUTF8(
              support::endian::read32(item.data() + at,
                                      header.isBigEndian ? endianness::big
                                                         : endianness::little),
              end))
        return createStringError("string " + Twine(i) +
                                 " is not valid Unicode");
      text.append(encoded, end);
    }
    // NumPy pads with null characters.
    text.resize(StringRef(text).rtrim('\0').size());
  }
  return HostTensor(std::move(strings), header.shape);
}

} // namespace

Expected<HostTensor> mlir::dfops::readNpy(StringRef path) {
  ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
  if (!file)
    return errorCodeToError(file.getError());
  StringRef data = (*file)->getBuffer();
  Expected<Header> header = parseHeader(data);
  if (!header)
    return header.takeError();

  uint64_t count = 1;
  for (uint64_t dim : header->shape)
    count = SaturatingMultiply(count, dim);
  if (uint64_t needed = SaturatingMultiply<uint64_t>(
          count, std::max<int64_t>(header->itemBytes, 1));
      needed > data.size())
    return createStringError("it is truncated: its shape needs " +
                             Twine(needed) + " bytes of data, and it has " +
                             Twine(data.size()));
  if (header->dtype == DFOPS_STRING)
    return readStrings(*header, data, int64_t(count));

  HostTensor tensor(header->dtype, header->shape);
  auto *out = static_cast<char *>(tensor.get().data);
  for (int64_t i = 0; i < int64_t(count); ++i) {
    StringRef item = getItem(*header, data, i);
    if (header->dtype == DFOPS_BOOL)
      *out++ = char(item.front() != 0);
    else
      out = header->isBigEndian
                ? std::reverse_copy(item.begin(), item.end(), out)
                : std::copy(item.begin(), item.end(), out);
  }
  return tensor;
}
