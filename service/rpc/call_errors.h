#pragma once

// Failures that the server turns into status codes, and the client turns back.

#include "alea/core/util/error.h"

namespace alea {

// UNAVAILABLE or DEADLINE_EXCEEDED: the server cannot be reached, but may come back.
class Unreachable : public Error {
 public:
  using Error::Error;
};

// RESOURCE_EXHAUSTED: the server is there, and asks to be called again later.
class Busy : public Error {
 public:
  using Error::Error;
};

// NOT_FOUND: the model is not on offer.
class NotFound : public InputError {
 public:
  using InputError::InputError;
};

// FAILED_PRECONDITION: the call needs a learner.
class NoLearner : public InputError {
 public:
  using InputError::InputError;
};

// ABORTED: the games were assigned by another run than the one at this address.
class OtherRun : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace alea
