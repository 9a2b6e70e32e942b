#include "alea/service/rpc/metrics.h"

#include <algorithm>
#include <optional>

#include <prometheus/counter.h>
#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

#include "alea/core/util/error.h"

namespace alea {
namespace {

using prometheus::MetricFamily;
using prometheus::MetricType;

// Reads at each scrape, so that the series of a worker that has left go with it.
class Readings final : public prometheus::Collectable {
 public:
  explicit Readings(std::function<std::vector<Reading>()> read) : read_(std::move(read)) {}

  std::vector<MetricFamily> Collect() const override {
    std::vector<MetricFamily> families;
    for (const Reading& reading : read_()) {
      auto family = std::ranges::find(families, reading.name, &MetricFamily::name);
      if (family == families.end()) {
        const auto type =
            reading.name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge;
        family =
            families.insert(family, {std::string(reading.name), std::string(reading.help), type});
      }
      prometheus::ClientMetric& metric = family->metric.emplace_back();
      metric.counter.value = metric.gauge.value = reading.value;
      for (const auto& [name, value] : reading.labels) metric.label.push_back({name, value});
    }
    return families;
  }

 private:
  std::function<std::vector<Reading>()> read_;
};

}  // namespace

struct Metrics::Parts {
  std::shared_ptr<prometheus::Registry> registry = std::make_shared<prometheus::Registry>();
  prometheus::Family<prometheus::Counter>& calls = prometheus::BuildCounter()
                                                       .Name("alea_calls_total")
                                                       .Help("Calls, by how they ended")
                                                       .Register(*registry);
  prometheus::Family<prometheus::Histogram>& seconds = prometheus::BuildHistogram()
                                                           .Name("alea_call_seconds")
                                                           .Help("How long calls took")
                                                           .Register(*registry);
  const prometheus::Histogram::BucketBoundaries buckets = {1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03,
                                                           0.1,  0.3,  1,    3,    10};
  std::shared_ptr<prometheus::Collectable> readings;
  std::optional<prometheus::Exposer> exposer;

  bool Listen(const std::string& where) {
    try {
      exposer.emplace(where);
      return true;
    } catch (const std::exception&) {
      return false;
    }
  }
};

Metrics::Metrics(const Address& address, std::function<std::vector<Reading>()> read)
    : address_(address), parts_(std::make_unique<Parts>()) {
  parts_->readings = std::make_shared<Readings>(std::move(read));
  // As for gRPC, a wildcard means both IPv4 and IPv6. CivetWeb spells that "+PORT", which fails
  // where the kernel has no IPv6.
  const bool on_both = address.IsWildcard() && parts_->Listen(fmt::format("+{}", address.port));
  if (!on_both && !parts_->Listen(address.ToString())) {
    throw Error("cannot serve metrics on {}: the port is in use, or the host is not this machine",
                address.ToString());
  }
  parts_->exposer->RegisterCollectable(parts_->registry);
  parts_->exposer->RegisterCollectable(parts_->readings);
  address_.port = parts_->exposer->GetListeningPorts().front();
}

Metrics::~Metrics() = default;

void Metrics::CountCall(std::string_view method, std::string_view status, double seconds) {
  prometheus::Labels labels = {{"method", std::string(method)}};
  parts_->seconds.Add(labels, parts_->buckets).Observe(seconds);
  labels.emplace("status", status);
  parts_->calls.Add(labels).Increment();
}

}  // namespace alea
