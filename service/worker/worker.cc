#include "alea/service/worker/worker.h"

#include <algorithm>
#include <utility>

#include "alea/core/rules/load_variant.h"
#include "alea/service/rpc/call_errors.h"
#include "alea/service/rpc/limits.h"
#include "alea/service/rpc/stop_after.h"

namespace alea {
namespace {

// A refusal or two may come of a change of run. More mean that this worker cannot serve it.
constexpr int kMostRefusals = 3;
constexpr size_t kMostOpponentNets = 24;
// A scheduler gives about five.
constexpr double kSecondsToFinish = 4;

}  // namespace

Worker::Worker(Endpoint server, WorkerOptions options, std::stop_token stop)
    : options_(std::move(options)),
      stop_(std::move(stop)),
      client_(std::move(server)),
      outbox_(std::max(256, 4 * options_.threads)) {
  fetcher_ = std::jthread(
      [this](const std::stop_token& give_up) { KeepFailure([&] { FetchUntil(give_up); }); });
  sender_ = std::jthread([this](const std::stop_token& give_up) {
    KeepFailure([&] { SendUntil(give_up); });
    sender_ended_.request_stop();
  });
}

bool Worker::Attempt(Backoff& backoff, const std::function<void()>& call) {
  try {
    call();
    NoteContact();
    backoff.Succeed();
    return true;
  } catch (const Busy&) {
    NoteContact();
  } catch (const InputError&) {
    throw;
  } catch (const Error& error) {
    // A learner that fails, as with a full disk, is away as much as one that cannot be reached.
    const std::lock_guard lock(mutex_);
    if (!stop_.stop_requested()) {
      totals_.connected = false;
      if (!outage_) {
        outage_.emplace();
        options_.log.Warn("the learner is away; trying again",
                          {{"error", error.what()}, {"patience", options_.patience_seconds}});
      }
      if (outage_->Seconds() >= options_.patience_seconds) throw;
    }
  }
  backoff.Fail();
  return false;
}

void Worker::NoteContact() {
  const std::lock_guard lock(mutex_);
  if (outage_) options_.log.Info("the learner is back", {{"seconds", outage_->Seconds()}});
  outage_.reset();
  totals_.connected = true;
}

void Worker::Step(ThreadState& state, double longest_pause) {
  RethrowFailure();
  const bool is_playing = state.batch_ && !state.batch_->IsIdle();
  if (!is_playing || state.batch_->WantsGames()) {
    const double patience = is_playing ? 0 : longest_pause;
    const Stopwatch waiting;
    const std::optional<Inbox::Ticket> ticket =
        outbox_.WaitForRoom(patience, stop_) ? inbox_.Take(patience, stop_) : std::nullopt;
    {
      const std::lock_guard lock(mutex_);
      totals_.idle_seconds += waiting.Seconds();
    }
    if (ticket) Begin(*ticket, state);
  }
  if (!state.batch_ || state.batch_->IsIdle()) return;
  if (const double pause = state.evaluations_->SecondsLeft(); pause > 0) {
    WaitFor(stop_, std::min(pause, longest_pause));
  } else {
    AdvanceBatch(state);
  }
}

void Worker::Run(const std::function<void()>& after_step) {
  for (ThreadState state; !stop_.stop_requested();) {
    Step(state, 1);
    if (after_step) after_step();
  }
}

void Worker::Begin(const Inbox::Ticket& ticket, ThreadState& state) {
  const Assignment& assignment = *ticket.assignment;
  if (!state.assignment_ || state.assignment_->variant != assignment.variant) {
    state.batch_.reset();
    state.pool_ = std::make_unique<GamePool>(*assignment.variant, 1);
    state.reader_ = {};
  }
  state.assignment_ = ticket.assignment;
  if (ticket.net) {
    const auto find_net = [&](const std::string& id) {
      return id.empty() ? ticket.net : assignment.nets.at(id);
    };
    std::optional<v1::Game> game = PlayAlone(
        *state.pool_,
        state.reader_.GameOf(*assignment.variant, assignment.work, ticket.first, find_net), stop_);
    if (game) Post(assignment, {*std::move(game)});
    return;
  }
  if (!state.batch_) {
    const auto evaluate = [this](const LeafBatch& leaves, Predictions& answers,
                                 const std::string& id, const std::stop_token& stop) {
      client_.Evaluate(leaves, answers, id, stop);
    };
    const size_t games = options_.batch_games > 0
                             ? options_.batch_games
                             : std::min<size_t>(assignment.work.batch_games(), kMaxBatchGames);
    state.batch_ = std::make_unique<BatchedPlay>(assignment.variant, games, evaluate, stop_);
  }
  state.batch_->Add(assignment);
}

void Worker::AdvanceBatch(ThreadState& state) {
  std::vector<v1::Game> finished;
  try {
    Attempt(*state.evaluations_, [&] { finished = state.batch_->Advance(); });
  } catch (const InputError&) {
    if (++state.refusals_ == kMostRefusals) throw;
    state.batch_.reset();
  }
  if (finished.empty()) return;
  state.refusals_ = 0;
  Post(*state.assignment_, std::move(finished));
}

void Worker::Post(const Assignment& assignment, std::vector<v1::Game> games) {
  v1::SubmitGamesRequest parcel;
  parcel.set_worker(options_.name);
  parcel.set_run_id(assignment.work.run_id());
  *parcel.mutable_batch()->mutable_rules() = assignment.work.rules();
  const std::lock_guard lock(mutex_);
  const auto room = [&] { return options_.most_games - (posted_ - totals_.dropped); };
  for (auto game = games.begin(); game != games.end() && room() > 0; ++game, ++posted_) {
    *parcel.mutable_batch()->add_games() = std::move(*game);
  }
  outbox_.Gather(room() > 0 ? assignment.work.upload_games() : 0);
  outbox_.Add(std::move(parcel));
}

void Worker::FetchUntil(const std::stop_token& stop) {
  // A fetch must be back before the threads have taken what is left.
  const size_t reserve = 1 + options_.threads / 2;
  for (Backoff backoff;
       inbox_.WaitUntilFewerThan(last_.work.batch_games() > 0 ? 1 : reserve, stop);) {
    if (!Attempt(backoff, [&] { Fetch(stop); })) WaitFor(stop, backoff.SecondsLeft());
  }
}

void Worker::Fetch(const std::stop_token& stop) {
  v1::FetchWorkRequest request;
  request.set_worker(options_.name);
  request.set_threads(options_.threads);
  request.set_model_games(net_ ? net_->info().games : 0);
  Assignment next = {client_.FetchWork(request, stop), last_.variant};
  const v1::FetchWorkResponse& work = next.work;
  if (!last_.variant || last_.work.run_id() != work.run_id()) {
    if (last_.variant) options_.log.Info("joined another run", {{"run", work.run_id()}});
    next.variant = LoadStoredVariant(work.rules().toml(), "the server's work");
    net_ = nullptr;
  }
  const bool is_fresh = net_ && (net_->info().id == work.model_id() ||
                                 since_model_.Seconds() < work.keep_model_seconds());
  if (work.batch_games() == 0 && !is_fresh) {
    const Model model = client_.FetchModel("", stop);
    if (model.info.rules.toml != work.rules().toml() ||
        model.info.architecture != sparse::kArchitecture) {
      throw Unreachable("the server's model is not of the run that assigned the work");
    }
    net_ = std::make_shared<SparseNet>(model);
    since_model_.Restart();
  }
  for (const v1::Opponent& opponent : work.opponents()) {
    const std::string& id = opponent.model_id();
    // The past of a net that stays on the server stays there too.
    const bool stays = work.batch_games() > 0 && opponent.agent() == work.search().agent();
    if (id.empty() || stays || next.nets.contains(id)) continue;
    std::shared_ptr<const Net>& net = last_.nets[id];
    if (!net) net = std::make_shared<SparseNet>(client_.FetchModel(id, stop));
    next.nets[id] = net;
  }
  inbox_.Add(std::make_shared<const Assignment>(next), net_);
  if (last_.nets.size() > kMostOpponentNets) last_.nets = next.nets;
  last_.work = std::move(next.work);
  last_.variant = next.variant;
}

void Worker::SendUntil(const std::stop_token& stop) {
  Backoff backoff;
  int refusals = 0;
  double reported_cpu = 0;
  while (std::optional<v1::SubmitGamesRequest> parcel = outbox_.Next(stop)) {
    const int64_t games = parcel->batch().games_size();
    const double cpu = options_.reports_cpu ? ProcessCpuSeconds() : 0;
    parcel->set_cpu_seconds(cpu - std::exchange(reported_cpu, cpu));
    try {
      v1::SubmitGamesResponse receipt;
      while (!Attempt(backoff, [&] { receipt = client_.SubmitGames(*parcel, stop); })) {
        outbox_.Stall();
        if (WaitFor(stop, backoff.SecondsLeft())) return;
      }
      refusals = 0;
      NoteReceipt(*parcel, receipt);
    } catch (const InputError& error) {
      if (dynamic_cast<const OtherRun*>(&error) == nullptr && ++refusals == kMostRefusals) throw;
      options_.log.Warn("dropped games", {{"games", games}, {"error", error.what()}});
      const std::lock_guard lock(mutex_);
      totals_.dropped += games;
    }
    outbox_.Settle(games);
  }
}

void Worker::NoteReceipt(const v1::SubmitGamesRequest& parcel,
                         const v1::SubmitGamesResponse& receipt) {
  for (const v1::Game& game : parcel.batch().games()) {
    const bool is_kept = std::ranges::count(receipt.declined(), game.index()) == 0;
    if (is_kept) {
      options_.log.Write(Logger::Level::kDebug, "game acknowledged",
                         {{"index", static_cast<int64_t>(game.index())}});
    }
    const std::lock_guard lock(mutex_);
    ++(is_kept ? totals_.games : totals_.dropped);
    totals_.plies += is_kept ? game.actions_size() : 0;
  }
}

void Worker::Finish() {
  fetcher_ = {};
  outbox_.Gather(0);
  outbox_.WaitUntilEmpty(kSecondsToFinish, sender_ended_.get_token());
  sender_ = {};
  RethrowFailure();
}

void Worker::KeepFailure(const std::function<void()>& work) try { work(); } catch (...) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::current_exception();
}

void Worker::RethrowFailure() const {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

Worker::Totals Worker::totals() const {
  const std::lock_guard lock(mutex_);
  Totals totals = totals_;
  totals.held = outbox_.held();
  return totals;
}

}  // namespace alea
