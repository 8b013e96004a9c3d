#include "launch/keys.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/ticket.h"
#include "net/udp.h"
#include "replay/signature.h"
#include "tools/options.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

struct KeygenOptions {
  std::string path = "phalanx.key";
  bool json = false;
  bool force = false;
};

struct TokenOptions {
  std::string key_file = "phalanx.key";
  std::vector<std::string> servers;
  std::string mode = "streamed";
  std::optional<uint64_t> player;
  Ticket ticket{.name = "player"};
  bool spectate = false;
  uint32_t lifetime = 30;
  bool json = false;
};

absl::Status Keygen(const KeygenOptions& options) {
  const std::string public_path = options.path + ".pub";
  const IfExists if_exists = ReplaceIf(options.force);
  PHALANX_RETURN_IF_ERROR(CheckWritable(options.path, if_exists));
  PHALANX_RETURN_IF_ERROR(CheckWritable(public_path, if_exists));
  const ServerKeys keys = ServerKeys::Generate();
  PHALANX_RETURN_IF_ERROR(WriteFile(options.path, AsBytes(FormatKeyFile(keys)), if_exists, 0600));
  const std::string public_key = ToHex(PublicKeyOf(keys.signing));
  PHALANX_RETURN_IF_ERROR(WriteFile(public_path, AsBytes(public_key + "\n"), if_exists));
  if (options.json) {
    PrintJson({{"file", options.path}, {"public_file", public_path}, {"public_key", public_key}});
  } else {
    fmt::print("{}: the secrets, for phalanx-server --key-file\n", options.path);
    fmt::print("{}: the public key, for phalanx replay verify --public-key\n", public_path);
  }
  return absl::OkStatus();
}

absl::Status Token(TokenOptions& options) {
  Ticket& ticket = options.ticket;
  // A ticket with no slot and no team sees through the fog, so that is never a default.
  if (ticket.slot.has_value() + ticket.team.has_value() + options.spectate != 1) {
    return BadInput("give one of --slot N, --team N and --spectate");
  }
  if (ticket.name.size() > Ticket::kMaxNameBytes) {
    return BadInput(fmt::format("--name passes the limit of {} bytes", Ticket::kMaxNameBytes));
  }
  if (options.servers.size() > kMaxServerAddresses) {
    return BadInput(fmt::format("--server passes the limit of {} addresses", kMaxServerAddresses));
  }
  PHALANX_ASSIGN_OR_RETURN(const ServerKeys keys, ReadKeyFile(options.key_file));
  ticket.mode = options.mode == "lockstep" ? ClientMode::kLockstep : ClientMode::kStreamed;
  ticket.player = options.player.value_or(SecureRandom64());

  TokenOrder order{.protocol_id = kProtocolId,
                   .client_id = SecureRandom64(),
                   .lifetime_seconds = options.lifetime,
                   .user_data = WriteTicket(ticket)};
  if (options.servers.empty()) options.servers = {"127.0.0.1:7777"};
  for (const std::string& server : options.servers) {
    std::string error;
    const std::optional<Address> address = ResolveAddress(server, error);
    if (!address) return BadInput("--server: " + error);
    order.servers.push_back(*address);
  }
  const ConnectToken token = IssueToken(order, keys.token, SteadyUnixTime());
  const std::string text = ToBase64(WriteConnectToken(token));
  if (options.json) {
    PrintJson({{"token", text}, {"player", ticket.player}, {"expires", token.sealed.expires}});
  } else {
    fmt::print("{}\n", text);
  }
  return absl::OkStatus();
}

}  // namespace

void AddKeys(Subcommand& parent) {
  const auto keygen_options = std::make_shared<KeygenOptions>();
  Subcommand keygen = parent.Add("keygen", "Write a server's key file and its public key");
  keygen.Text({"FILE"}, keygen_options->path, "The key file to write (phalanx.key)");
  AddJsonFlag(keygen, keygen_options->json);
  AddForceFlag(keygen, keygen_options->force);
  keygen.Examples({"phalanx keygen server.key"});
  keygen.Does([keygen_options] { return Keygen(*keygen_options); });

  const auto options = std::make_shared<TokenOptions>();
  Subcommand token = parent.Add("token", "Print a connect token, as a matchmaker would make it");
  token.Text({"--key-file", "FILE"}, options->key_file, "The server's key file (phalanx.key)");
  token.Texts({"--server", "HOST:PORT"}, options->servers,
              "The server's public addresses (127.0.0.1:7777)");
  token.Number({"--slot", "N"}, options->ticket.slot, 0, kMaxSlots - 1, "The slot to play, from 0");
  token.Number({"--team", "N"}, options->ticket.team, 0, kMaxTeams - 1,
               "Or the team to watch with, from 0");
  token.Flag("--spectate", options->spectate, "Or watch with no fog");
  token.Choice("--mode", options->mode, {"streamed", "lockstep"},
               "A lockstep client sees through fog (streamed)");
  token.Text({"--name", "NAME"}, options->ticket.name, "The player's name");
  token.Number({"--player", "ID"}, options->player, 0, UINT64_MAX,
               "The same id rejoins as the same player (random)");
  token.Number({"--lifetime", "SECONDS"}, options->lifetime, 1, 86'400,
               "How long it can be used to connect (30)");
  AddJsonFlag(token, options->json);
  token.Examples({"phalanx token --key-file server.key --slot 0 --name Ada"});
  token.Does([options] { return Token(*options); });
}

}  // namespace phalanx
