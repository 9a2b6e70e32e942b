#include "alea/training/run/event_file.h"

#include <bit>
#include <chrono>

#include <crc32c/crc32c.h>
#include <fmt/format.h>
#include <google/protobuf/unknown_field_set.h>

namespace alea {
namespace {

// The few fields of TensorFlow's event.proto and summary.proto that scalars need are set by number.
using Message = google::protobuf::UnknownFieldSet;
constexpr int kEventWallTime = 1;
constexpr int kEventStep = 2;
constexpr int kEventFileVersion = 3;
constexpr int kEventSummary = 5;
constexpr int kEventSessionLog = 7;
constexpr int kSessionLogStatus = 1;
constexpr int kStatusStart = 1;
constexpr int kSummaryValue = 1;
constexpr int kValueTag = 1;
constexpr int kValueSimple = 2;

double UnixSeconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::string BytesOf(const Message& message) {
  std::string bytes;
  message.SerializeToString(&bytes);
  return bytes;
}

template <typename T>
std::string LittleEndian(T number) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string WithChecksum(const std::string& bytes) {
  return bytes + LittleEndian<uint32_t>(std::rotr(crc32c::Crc32c(bytes), 15) + 0xA282EAD8);
}

// One event, framed as a TFRecord.
std::string Event(int64_t step, int field, const std::string& contents) {
  Message event;
  event.AddFixed64(kEventWallTime, std::bit_cast<uint64_t>(UnixSeconds()));
  event.AddVarint(kEventStep, step);
  event.AddLengthDelimited(field, contents);
  const std::string bytes = BytesOf(event);
  return WithChecksum(LittleEndian<uint64_t>(bytes.size())) + WithChecksum(bytes);
}

File CreateIn(const std::filesystem::path& folder, int session) {
  CreateFolder(folder);
  // TensorBoard reads a folder's files in the order of their names.
  return File::Create(folder /
                      fmt::format("events.out.tfevents.{:05}.{:.0f}", session, UnixSeconds()));
}

}  // namespace

EventFile::EventFile(const std::filesystem::path& folder, int session, int64_t first_step)
    : file_(CreateIn(folder, session)) {
  Message start;
  start.AddVarint(kSessionLogStatus, kStatusStart);
  file_.Write(Event(0, kEventFileVersion, "brain.Event:2") +
              Event(first_step, kEventSessionLog, BytesOf(start)));
}

void EventFile::Write(int64_t step, std::span<const Scalar> scalars) {
  Message summary;
  for (const Scalar& scalar : scalars) {
    Message value;
    value.AddLengthDelimited(kValueTag, scalar.tag);
    value.AddFixed32(kValueSimple, std::bit_cast<uint32_t>(static_cast<float>(scalar.value)));
    summary.AddLengthDelimited(kSummaryValue, BytesOf(value));
  }
  file_.Write(Event(step, kEventSummary, BytesOf(summary)));
}

}  // namespace alea
