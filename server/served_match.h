#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/authority.h"
#include "launch/keys.h"
#include "server/http.h"
#include "server/network_thread.h"
#include "server/options.h"
#include "server/stream_thread.h"

namespace phalanx {

// For HostOptions::log.
void LogHostLine(bool warning, const std::string& line);

// One match of a server, whatever makes its ticks. It owns the gateway, which the network thread
// runs from OpenGateway to Close. Every other member is for the tick's thread.
class ServedMatch {
 public:
  // What a match borrows from the server process.
  struct Context {
    const ServerOptions& options;
    const ServerKeys& keys;
    const std::vector<Address>& public_addresses;
    Metrics& metrics;
    NetworkThread& network;
    StreamThread& streams;
    NetTime idle_since;  // An older token was meant for an earlier match.
  };

  virtual ~ServedMatch() = default;

  // Makes a tick if one is due.
  void Advance();
  // When Advance next has work.
  virtual NetTime NextWork() const = 0;
  // Ends this server's part in the match.
  virtual void Stop() = 0;
  // Whether that part has ended with no result for the clients, who should look elsewhere.
  virtual bool is_abandoned() const { return false; }
  // Prints how the match went. Call it once the phase is the end, or the match is abandoned.
  virtual absl::Status Finish() = 0;
  // Whether every client has heard of the end, or had its chance.
  bool IsFinished() const { return link_->status().finished; }
  // Disconnects the clients, and takes the gateway from the network thread. It must come before the
  // destructor, as the gateway uses the derived class's world.
  void Close();

  // Journals any change to who may play. Returns a mark of all that the journal has had.
  virtual uint64_t Commit() { return 0; }
  // Whether every standby in sync has stored that much.
  bool IsReplicated(uint64_t mark) const { return link_->IsReleased(mark); }
  // Whether a checkpoint is on its way to the disk.
  virtual bool IsCheckpointing() { return false; }
  virtual void NoteDraining() {}

  // Answers pause, resume and checkpoint.
  virtual HttpResponse Control(const std::string& name) = 0;
  // Bans the clients with that name, or in that player slot. Returns how many.
  int Kick(const std::string& name, std::optional<uint16_t> slot, const std::string& reason);

  virtual const World& world() const = 0;
  virtual Phase phase() const = 0;
  virtual HostCounts counts() const = 0;
  virtual std::vector<PlayerRecord> players() const { return {}; }
  const std::string& id() const { return options_.match_name; }
  SlotAllocator& allocator() { return gateway_->allocator(); }
  uint32_t epoch() const { return options_.ledger.epoch.value_or(0); }
  bool is_from_matchmaker() const { return options_.from_matchmaker; }

 protected:
  // Sets the options that an origin and a relay share, and makes the link.
  void Prepare(const Context& context);
  void OpenGateway();
  // Makes the next tick if it is due, and says whether it did.
  virtual bool MakeTick(NetTime now) = 0;
  virtual void AnswerSnapshotRequest() = 0;
  // Prints the summary: as JSON with the members of `more`, or as text with the line `ending`.
  void PrintSummary(const Json& more, const std::string& ending) const;

  bool is_superseded() const { return gateway_ && gateway_->is_superseded(); }
  HostOptions& options() { return options_; }
  TickLink& link() { return *link_; }
  const TickLink& link() const { return *link_; }
  Metrics& metrics() { return *metrics_; }

 private:
  HostOptions options_;
  std::optional<TickLink> link_;
  std::optional<Gateway> gateway_;
  Metrics* metrics_ = nullptr;
  NetworkThread* network_ = nullptr;
  bool prints_json_ = false;
  std::vector<double> tick_milliseconds_;
  std::vector<double> stream_milliseconds_;
};

}  // namespace phalanx
