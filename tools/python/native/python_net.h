#pragma once

// Nets that are Python functions. Each runs on `host`, which must be running whenever the net is
// asked, and must outlive it like `function`. They throw `InputError` for a malformed answer.

#include <memory>

#include <nanobind/nanobind.h>

#include "alea/core/eval/net.h"
#include "alea/tools/python/native/dense_game.h"
#include "alea/tools/python/native/host.h"

namespace alea::python {

// `function` takes planes, and gives a value and a row of logits for each position.
std::shared_ptr<const Net> NetOnPlanes(const GamePointer& game, nanobind::handle function,
                                       Host* const& host);

// `function` takes the arrays of `Leaves`, and gives a value for each position and a logit for each
// of their legal actions.
std::shared_ptr<const Net> NetOnLeaves(const ModelInfo& info, const Encoding& encoding,
                                       nanobind::handle function, Host* const& host);

}  // namespace alea::python
