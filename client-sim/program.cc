#include "client-sim/swarm.h"
#include "launch/game.h"
#include "net/netcode_server.h"
#include "phalanx/programs.h"

namespace phalanx {

int RunBots(const Registry& registry, int argc, const char* const* argv, const char* content) {
  BotOptions options;
  CommandLine line("phalanx-client-sim",
                   "Plays on a server with bots, each a real client with its own socket.");
  line.Texts({"--join", "URL"}, options.urls,
             "The server's HTTP address (default http://127.0.0.1:7780); of several, bots use the "
             "first that lets them in");
  line.Text({"--key-file", "FILE"}, options.key_file, "The server's key file, to join as an admin");
  line.Text({"--name", "NAME"}, options.name, "What the bots are called; several are numbered");
  line.Number({"--lockstep", "N"}, options.lockstep, 0, kMaxClients,
              "Bots that run the simulation");
  line.Number({"--streamed", "N"}, options.streamed, 0, kMaxClients,
              "Bots that are sent what they see (default 1, if there are no others)");
  line.Number({"--light", "N"}, options.light, 0, kMaxClients,
              "More streamed bots, which watch and acknowledge but do not decode");
  line.Number({"--seconds", "N"}, options.seconds, 0.1, 1e6,
              "Leave after this long (default: at the end)");
  line.Number({"--view-radius", "M"}, options.view_radius, 1, 16000,
              "Metres that a streamed bot looks at (default 120; a spectator, everything)");
  line.Choice("--cameras", options.cameras, {"together", "spread"},
              "Whether a team's bots watch one fight (the default), or each its own part");
  line.Flag("--spectate", options.spectate, "Take no slots and see without fog");
  line.Number({"--rtt", "MS"}, options.rtt_ms, 0, 5000, "Add this round-trip time");
  line.Number({"--jitter", "MS"}, options.jitter_ms, 0, 5000,
              "Vary the round trip by up to this much either way");
  line.Number({"--loss", "PERCENT"}, options.loss_percent, 0, 100,
              "Lose this share of packets each way");
  line.Number({"--faulty", "PERCENT"}, options.faulty_percent, 0, 100,
              "The share of the bots that --rtt, --jitter and --loss apply to (default 100)");
  line.Flag("--audit", options.audit,
            "Measure the streamed views against one more lockstep client");
  line.Number({"--seed", "N"}, options.seed, 0, UINT64_MAX,
              "For the bots' choices and the link's faults");
  line.Flag("--json", options.json, "Print the result as one JSON object");
  line.Examples({"phalanx-client-sim --join http://127.0.0.1:7780 --lockstep 2 --streamed 4",
                 "phalanx-client-sim --streamed 8 --rtt 100 --loss 5 --seconds 30 --json",
                 "phalanx-client-sim --streamed 24 --light 1000 --cameras spread"});
  line.Does([&] { return RunSwarm(options, registry); });
  return RunGame(line, registry, content, argc, argv);
}

}  // namespace phalanx
