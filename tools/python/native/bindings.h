#pragma once

// The parts of `alea._native`. Its stub, _native.pyi, says what each name is for.

#include <nanobind/nanobind.h>

namespace alea::python {

void BindGames(nanobind::module_& module);
void BindAgents(nanobind::module_& module);
void BindVectorEnv(nanobind::module_& module);
void BindRecords(nanobind::module_& module);

}  // namespace alea::python
