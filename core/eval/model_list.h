#pragma once

// A run lists the models that it saves, so that no file of the user's is taken for one of them.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace alea {

std::filesystem::path ModelListIn(const std::filesystem::path& run);

// Oldest first, with those that are gone since. In a folder without a list, they are the files that
// are named by a model's id.
std::vector<std::filesystem::path> ReadModelList(const std::filesystem::path& run);
void WriteModelList(const std::filesystem::path& run,
                    const std::vector<std::filesystem::path>& models);

// Of those that are there: at most `most`, evenly spread, with the first and the last among them.
// Throws `InputError` if there is none.
std::vector<std::filesystem::path> SpreadModelsIn(const std::filesystem::path& run, size_t most);

// Nothing unless the file is named by a model's id.
std::optional<uint64_t> StepOfModelFile(const std::filesystem::path& file);

}  // namespace alea
