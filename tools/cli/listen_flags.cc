#include "alea/tools/cli/listen_flags.h"

#include <filesystem>

#include "alea/core/util/files.h"
#include "alea/core/util/text.h"

namespace alea::cli {
namespace {

bool HoldsOnlyAnAddress(const std::string& path, const ServerSecurity& security) try {
  const std::string text(Trim(ReadFile(path, 512)));
  if (text.empty()) return true;
  Address::Parse(text);
  // A token may look like one.
  return text != security.token && text != security.query_token;
} catch (const InputError&) {
  return false;
}

}  // namespace

void CheckServerFile(const std::string& path, const ServerSecurity& security) {
  CheckWritableFolder(std::filesystem::absolute(path).parent_path());
  std::error_code error;
  if (!std::filesystem::exists(path, error)) return;
  if (std::filesystem::is_regular_file(path, error) && HoldsOnlyAnAddress(path, security)) return;
  throw InputError(
      "--server-file would replace {}, which is not a server's address; name a new file",
      Quoted(path));
}

}  // namespace alea::cli
