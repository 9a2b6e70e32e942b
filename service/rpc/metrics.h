#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "alea/service/rpc/address.h"

namespace alea {

// One number, as of a scrape. It is a counter if its name ends in "_total", and else a gauge.
struct Reading {
  using Labels = std::vector<std::pair<std::string, std::string>>;

  std::string_view name;
  std::string_view help;
  double value = 0;
  // Tells apart the readings of one name.
  Labels labels;
};

// Serves Prometheus metrics over HTTP, at /metrics. Thread-safe.
class Metrics {
 public:
  // `read` is called for each scrape, on another thread. Throws `Error` if the address cannot be
  // had.
  Metrics(const Address& address, std::function<std::vector<Reading>()> read);
  ~Metrics();

  void CountCall(std::string_view method, std::string_view status, double seconds);

  // With the port that was picked.
  const Address& address() const { return address_; }

 private:
  struct Parts;

  Address address_;
  std::unique_ptr<Parts> parts_;
};

}  // namespace alea
